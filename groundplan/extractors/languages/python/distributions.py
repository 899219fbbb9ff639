"""Which distribution on PyPI supplies an import."""

import re
from collections.abc import Collection

from groundplan.model.confidence import Method
from groundplan.model.patterns import lazy_pattern

# Imports whose distributions' names cannot be derived from them. The usual distribution stands first.
_KNOWN = {
    "Bio": "biopython",
    "Crypto": "pycryptodome pycrypto",
    "Cryptodome": "pycryptodomex",
    "MySQLdb": "mysqlclient mysql-python",
    "OpenGL": "pyopengl",
    "OpenSSL": "pyopenssl",
    "PIL": "pillow pillow-simd",
    "_pytest": "pytest",
    "allauth": "django-allauth",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "bson": "pymongo bson",
    "corsheaders": "django-cors-headers",
    "cv2": "opencv-python opencv-python-headless opencv-contrib-python opencv-contrib-python-headless",
    "dateutil": "python-dateutil",
    "django_filters": "django-filter",
    "dns": "dnspython",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "factory": "factory-boy",
    "fitz": "pymupdf",
    "gi": "pygobject",
    "git": "gitpython",
    "github": "pygithub",
    "google.api": "googleapis-common-protos",
    "google.oauth2": "google-auth",
    "google.protobuf": "protobuf",
    "google.rpc": "googleapis-common-protos",
    "googleapiclient": "google-api-python-client",
    "gridfs": "pymongo",
    "grpc": "grpcio",
    "grpc_health": "grpcio-health-checking",
    "grpc_reflection": "grpcio-reflection",
    "grpc_status": "grpcio-status",
    "grpc_tools": "grpcio-tools",
    "jose": "python-jose",
    "jwt": "pyjwt",
    "kafka": "kafka-python",
    "ldap": "python-ldap",
    "magic": "python-magic",
    "markdown_it": "markdown-it-py",
    "mpl_toolkits": "matplotlib",
    "multipart": "python-multipart",
    "mysql.connector": "mysql-connector-python",
    "nacl": "pynacl",
    "opentelemetry": "opentelemetry-api",
    "osgeo": "gdal",
    "pkg_resources": "setuptools",
    "pptx": "python-pptx",
    "pythonjsonlogger": "python-json-logger",
    "rest_framework": "djangorestframework",
    "rest_framework_simplejwt": "djangorestframework-simplejwt",
    "ruamel.yaml": "ruamel-yaml",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "slugify": "python-slugify",
    "socks": "pysocks",
    "strawberry": "strawberry-graphql",
    "usb": "pyusb",
    "websocket": "websocket-client",
    "win32api": "pywin32",
    "win32com": "pywin32",
    "wx": "wxpython",
    "xdist": "pytest-xdist",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}
_SPELLINGS = ("{}", "python-{}", "py{}", "py-{}", "{}-python", "{}-py", "{}py", "{}-binary", "django-{}")
# Top-level names that many distributions share, and how many parts of an import name one of them.
_NAMESPACES = {"azure": 3, "backports": 2, "google": 2, "jaraco": 2, "sphinxcontrib": 2, "zope": 2}
_API_VERSION = lazy_pattern(r"^(google\.cloud\.\w+?)_v\d\w*")


def canonicalize_name(name: str) -> str:
    """As PyPI compares names."""
    return re.sub(r"[-_.]+", "-", name).lower()


def declared_distribution(module: str, declared: Collection[str]) -> str | None:
    """The longest part of the import decides, as `google.cloud.storage` does for `google-cloud-storage`."""
    for prefix in _prefixes(_API_VERSION.sub(r"\1", module)):
        spelled = [spelling.format(canonicalize_name(prefix)) for spelling in _SPELLINGS]
        found = next((name for name in (*_KNOWN.get(prefix, "").split(), *spelled) if name in declared), None)
        joined = spelled[0].replace("-", "")  # `secretmanager` is in `secret-manager`.
        if found := found or min(
            (name for name in declared if name.replace("-", "") == joined), default=None
        ):
            return found
    return None


def distribution(module: str, declared: Collection[str]) -> tuple[str, Method]:
    if name := declared_distribution(module, declared):
        return name, Method.DECLARED_PACKAGE
    parts = _API_VERSION.sub(r"\1", module).split(".")
    known = next((_KNOWN[prefix].split()[0] for prefix in _prefixes(module) if prefix in _KNOWN), None)
    length = 3 if parts[:2] == ["google", "cloud"] else _NAMESPACES.get(parts[0], 1)
    return known or canonicalize_name("-".join(parts[:length]).strip("_")), Method.UNDECLARED_PACKAGE


def _prefixes(module: str) -> list[str]:
    parts = module.split(".")
    return [".".join(parts[:count]) for count in range(len(parts), 0, -1)]
