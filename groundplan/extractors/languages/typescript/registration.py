"""The files that the TypeScript and JavaScript extractors read."""

from groundplan.extractors.protocol import Registration

# The three dialects share one walker and one resolver, and differ in their grammar.
_VERSION = 7

REGISTRATIONS = (
    Registration(
        "typescript", _VERSION, "languages.typescript.extractor:TYPESCRIPT", ("*.ts", "*.mts", "*.cts")
    ),
    Registration("tsx", _VERSION, "languages.typescript.extractor:TSX", ("*.tsx",)),
    Registration(
        "javascript",
        _VERSION,
        "languages.typescript.extractor:JAVASCRIPT",
        ("*.js", "*.jsx", "*.mjs", "*.cjs"),
    ),
    Registration("package.json", 1, "languages.typescript.manifests:PACKAGE_JSON", ("package.json",)),
    Registration(
        "pnpm-workspace", 1, "languages.typescript.manifests:PNPM_WORKSPACE", ("pnpm-workspace.yaml",)
    ),
    Registration(
        "tsconfig", 3, "languages.typescript.configs:TSCONFIG", ("tsconfig*.json", "jsconfig*.json")
    ),
    Registration("tsconfig-base", 1, "languages.typescript.config_files:BASE_CONFIG", ("*.json",)),
)
