"""The files that the Python extractors read."""

from groundplan.extractors.protocol import Registration

REGISTRATIONS = (
    Registration("python", 6, "languages.python.extractor:PYTHON", ("*.py", "*.pyi", "*.pyw")),
    Registration("pyproject", 1, "languages.python.manifests:PYPROJECT", ("pyproject.toml", "Pipfile")),
    Registration(
        "setup.cfg", 1, "languages.python.manifests:SETUP_CFG", ("setup.cfg", "pytest.ini", "tox.ini")
    ),
    Registration("tach", 1, "languages.python.manifests:TACH", ("tach.toml",)),
    Registration("setup.py", 1, "languages.python.manifests:SETUP_PY", ("setup.py",)),
    Registration(
        "requirements",
        1,
        "languages.python.manifests:REQUIREMENTS",
        ("*requirements*.txt", "*requirements*.in", "requirements/*.txt", "requirements/*.in"),
    ),
)
