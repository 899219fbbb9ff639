"""The files that the C# extractors read."""

from groundplan.extractors.protocol import Registration

REGISTRATIONS = (
    Registration("csharp", 6, "languages.csharp.extractor:CSHARP", ("*.cs",)),
    Registration("csproj", 1, "languages.csharp.projects:PROJECT", ("*.csproj",)),
    Registration(
        "msbuild",
        1,
        "languages.csharp.projects:IMPORTED",
        ("*.props", "*.targets", "*.projitems"),
    ),
)
