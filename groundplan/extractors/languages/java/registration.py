"""The files that the Java extractors read."""

from groundplan.extractors.protocol import Registration

REGISTRATIONS = (
    Registration("java", 6, "languages.java.extractor:JAVA", ("*.java",)),
    Registration("maven", 1, "languages.java.maven:POM", ("pom.xml",)),
    Registration("gradle", 1, "languages.java.gradle_scripts:SCRIPT", ("*.gradle", "*.gradle.kts")),
    Registration("gradle-catalog", 1, "languages.java.gradle_scripts:CATALOG", ("*.versions.toml",)),
)
