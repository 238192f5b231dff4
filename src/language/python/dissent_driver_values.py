"""Reads arguments and writes results. Each type's work is chosen once, before the first call."""

from __future__ import annotations

import sys
from itertools import islice

TYPE_CHECKING = False  # Importing `typing` would slow every run.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, BinaryIO, NoReturn

ESCAPES = {**{code: f"\\u{code:04x}" for code in range(32)}, ord('"'): '\\"', ord("\\"): "\\\\"}


class ListNode:
    def __init__(self, val: Any = 0, next: ListNode | None = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(
        self, val: Any = 0, left: TreeNode | None = None, right: TreeNode | None = None
    ) -> None:
        self.val = val
        self.left = left
        self.right = right


class Input:
    def __init__(self, stream: BinaryIO, names: dict[str, Any]) -> None:
        """`names` are the solution's globals, which hold its classes of nodes."""
        self.stream = stream
        self.line = stream.readline
        self.names = names
        # The nodes of this call's lists and trees, and of its last table.
        self.made: list[Any] = []
        self.given: list[Any] = []

    def reader(self, kind: str, argument: dict[str, Any]) -> Callable[[], Any]:
        stream, line = self.stream, self.line
        if kind in ("int[]", "long[]"):
            return lambda: list(map(int, islice(stream, int(line()))))
        if ":" in kind:
            return lambda: self.table(kind.split(":")[2:])
        if kind.endswith("[]"):
            item = self.reader(kind[:-2], argument)
            return lambda: [item() for _ in range(int(line()))]
        readers: dict[str, Callable[[], Any]] = {
            "string": (lambda: list(self.string())) if argument["characters"] else self.string,
            "bool": lambda: int(line()) == 1,
            "double": lambda: float(line()),
            "linked": lambda: self.linked(argument["cycle"]),
            "binary": self.binary,
            "node": lambda: self.made[int(line())],
        }
        return readers.get(kind, lambda: int(line()))

    def string(self) -> str:
        text = self.stream.read(int(self.line())).decode()
        self.line()
        return text

    def linked(self, has_cycle: bool) -> Any:
        values = map(int, islice(self.stream, int(self.line())))
        nodes = list(map(self.names["ListNode"], values))
        self.made += nodes
        place = int(self.line()) if has_cycle else -1
        head = nodes[place] if 0 <= place < len(nodes) else None
        for node in reversed(nodes):
            node.next, head = head, node
        return head

    def binary(self) -> Any:
        new = self.names["TreeNode"]
        lines = islice(self.stream, int(self.line()))
        items = [None if line == b"null\n" else new(int(line)) for line in lines]
        below = islice(items, 1, None)
        for node in items:
            if node is not None:
                self.made.append(node)
                node.left, node.right = next(below, None), next(below, None)
        return items[0] if items else None

    def table(self, fields: list[str]) -> Any:
        """Each field is a sign of its kind and its name, as in `#val`, `>next` and `*children`."""
        line, new = self.line, self.names["Node"]
        code = getattr(new.__init__, "__code__", None)
        blanks = [0, *[None] * len(fields)][: code.co_argcount - 1 if code else 0]
        self.given = [new(*blanks) for _ in range(int(line()))]
        nodes = [*self.given, None]
        readers: dict[str, Callable[[int], Any]] = {
            "#": int,
            "?": bool,
            ">": nodes.__getitem__,
            "*": lambda count: [nodes[int(line())] for _ in range(count)],
        }
        for node in self.given:
            for field in fields:
                setattr(node, field[1:], readers[field[0]](int(line())))
        return nodes[0]

    def table_writer(self, described: str) -> Callable[[Any], str]:
        word, origin, *fields = described.split(":")

        def write(root: Any) -> str:
            nodes = list(self.given) if origin == "copy" else []
            places = {id(None): -1, **{id(node): place for place, node in enumerate(nodes)}}

            def place_of(node: Any) -> int:
                if places.setdefault(id(node), len(nodes)) == len(nodes):
                    nodes.append(node)
                return places[id(node)]

            items: list[object] = [f"@{word}", len(nodes), place_of(root)]
            for node in nodes:
                for field in fields:
                    name = field[1:]
                    value = getattr(node, name) if hasattr(node, name) else refuse(node, word)
                    if field[0] == "*":
                        items += [len(value or ()), *map(place_of, value or ())]
                    elif field[0] == ">":
                        items.append(place_of(value))
                    else:
                        items.append(int(bool(value)) if field[0] == "?" else write_integer(value))
            return " ".join(map(str, items))

        return write


def refuse(value: Any, wanted: str) -> NoReturn:
    """A value of another type is refused, lest two solutions agree on `None`."""
    sys.exit(f"dissent: the function gave {value!r:.200} where input.spec expects {wanted}")


def is_bool(value: Any) -> bool:
    return type(value).__name__.startswith("bool")


def write_integer(value: Any, wanted: str = "int") -> str:
    if type(value) is int:
        return str(value)
    is_integer = hasattr(value, "__index__") and not is_bool(value)
    return str(int(value)) if is_integer else refuse(value, wanted)


def write_bool(value: Any) -> str:
    if is_bool(value) or (hasattr(value, "__index__") and value in (0, 1)):
        return "true" if value else "false"
    refuse(value, "bool")


def write_double(value: Any) -> str:
    if hasattr(value, "__float__") and not is_bool(value) and abs(value) < float("inf"):
        return repr(float(value))
    refuse(value, "double")


def write_string(value: Any) -> str:
    return f'"{value.translate(ESCAPES)}"' if isinstance(value, str) else refuse(value, "string")


def write_characters(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(c, str) and len(c) == 1 for c in value):
        value = "".join(value)
    return write_string(value)


def write_linked(node: Any) -> str:
    """A cycle shows when a walk meets its mark, which moves up at every power of two."""
    items: list[str] = []
    mark = None
    while node is not None:
        if not hasattr(node, "next"):
            refuse(node, "linked")
        if node is mark:
            sys.exit("dissent: the function gave a list that has a cycle")
        items.append(write_integer(node.val))
        if len(items) & (len(items) - 1) == 0:
            mark = node
        node = node.next
    return f"[{','.join(items)}]"


def count_nodes(node: Any, mark: Any, depth: int) -> int:
    if node is None:
        return 0
    if not hasattr(node, "left"):
        refuse(node, "binary")
    if node is mark:
        sys.exit("dissent: the function gave a tree that has a cycle")
    if depth & (depth - 1) == 0:
        mark = node
    return 1 + count_nodes(node.left, mark, depth + 1) + count_nodes(node.right, mark, depth + 1)


def write_binary(root: Any) -> str:
    unwritten = count_nodes(root, None, 1)
    level_order, items = [root], []
    for node in level_order:
        if unwritten == 0:
            break
        items.append("null" if node is None else write_integer(node.val))
        if node is not None:
            level_order += node.left, node.right
            unwritten -= 1
    return f"[{','.join(items)}]"


def write_node(node: Any) -> str:
    if node is None:
        return "null"
    return write_integer(node.val) if hasattr(node, "val") else refuse(node, "node")


def writer(wanted: str, joins_characters: bool) -> Callable[[Any], str]:
    if not wanted:
        return lambda _: "null"
    if not wanted.endswith("[]"):
        writers: dict[str, Callable[[Any], str]] = {
            "int": write_integer,
            "long": lambda value: write_integer(value, "long"),
            "bool": write_bool,
            "double": write_double,
            "string": write_characters if joins_characters else write_string,
            "linked": write_linked,
            "binary": write_binary,
            "node": write_node,
        }
        return writers[wanted]
    write_item = writer(wanted[:-2], joins_characters)

    def write_list(value: Any) -> str:
        if not hasattr(value, "__iter__") or isinstance(value, (str, dict)):
            refuse(value, wanted)
        return f"[{','.join(map(write_item, value))}]"

    return write_list
