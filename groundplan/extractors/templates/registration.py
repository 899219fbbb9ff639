"""The files that are read as templates."""

from groundplan.extractors.protocol import Registration

TEMPLATE_USE = "a template uses"  # How the reason of each gap starts.

_ENDINGS = """html htm jinja jinja2 j2 mako njk liquid hbs handlebars mustache ejs tmpl gohtml gotmpl
    jsp ftl ftlh vm cshtml razor""".split()

REGISTRATIONS = (
    Registration(
        "templates",
        2,
        "templates.extractor:EXTRACTOR",
        (*(f"*.{ending}" for ending in _ENDINGS), "templates/*.txt", "templates/*.xml"),
        makes_edges=False,
    ),
)
