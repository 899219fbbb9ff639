"""The files that the Go extractors read."""

from groundplan.extractors.protocol import Registration

REGISTRATIONS = (
    Registration("go", 6, "languages.go.extractor:GO", ("*.go",)),
    Registration("go.mod", 1, "languages.go.manifests:GO_MOD", ("go.mod",)),
    Registration("go.work", 1, "languages.go.manifests:GO_WORK", ("go.work",)),
)
