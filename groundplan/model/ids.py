"""Node ids. They are readable, and moving code within a file keeps them."""

COMPONENT_PREFIX = "component:"
REPOSITORY_MARK = "::"  # A node of another repository is `REPO::id`.
# The contracts that link repositories. A table does not, because it belongs to its database.
SHARED_CONTRACTS = ("api:", "grpc:", "http:", "topic:")
CONTRACTS = (*SHARED_CONTRACTS, "table:")


def has_prefix(node_id: str, prefixes: str | tuple[str, ...]) -> bool:
    """Whichever repository the node is in."""
    return node_id.rpartition(REPOSITORY_MARK)[2].startswith(prefixes) or node_id.startswith(prefixes)


def is_abroad(node_id: str) -> bool:
    """Whether another repository may hold the node, or edges of it."""
    return REPOSITORY_MARK in node_id or node_id.startswith(SHARED_CONTRACTS)


def symbol_id(path: str, qualified_name: str) -> str:
    """Code outside any definition has an empty qualified name, and belongs to the file."""
    return f"{path}#{qualified_name}" if qualified_name else path


def package_id(ecosystem: str, name: str) -> str:
    return f"pkg:{ecosystem}/{name}"


def component_id(name: str) -> str:
    return f"{COMPONENT_PREFIX}{name}"


def possible_paths(node_id: str) -> list[str]:
    """The files that could hold a node. There are several because a path may itself contain `#`."""
    parts = node_id.split("#")
    return ["#".join(parts[:count]) for count in range(1, len(parts) + 1)]


def leads_to(node_id: str, path: str) -> bool:
    """Whether the path is one of the id's `possible_paths`."""
    return node_id.startswith(f"{path}#") or node_id == path
