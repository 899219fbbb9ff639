"""The parts of the commonest nodes. Listing a node's children costs little more than finding one field."""

from tree_sitter import Node


def first_and_last(node: Node) -> tuple[Node, Node]:
    """Of a node that has children. This is quicker than listing them."""
    return node.child(0) or node, node.child(node.child_count - 1) or node


def ends(node: Node, count: int, first: str, last: str) -> tuple[Node | None, Node | None]:
    """The fields at the two ends of a node that has `count` children unless something optional is added."""
    parts = node.children
    if len(parts) == count:
        return parts[0], parts[-1]
    return node.child_by_field_name(first), node.child_by_field_name(last)


def operation(node: Node) -> tuple[Node | None, str, Node | None]:
    """The left side, the operator and the right side."""
    parts = node.children
    if len(parts) == 3:
        return parts[0], parts[1].type, parts[2]
    operator = node.child_by_field_name("operator")
    return (
        node.child_by_field_name("left"),
        operator.type if operator else "",
        node.child_by_field_name("right"),
    )
