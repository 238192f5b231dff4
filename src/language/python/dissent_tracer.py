"""Runs a solution with its branches counted and the operands of its comparisons kept.

The trace is printed when the program ends or has done the work that DISSENT_WORK allows.
src/search/feedback/trace.rs describes it.
"""

from __future__ import annotations

import ast
import atexit
import builtins
import operator
import os
import struct
import sys

TYPE_CHECKING = False  # Importing `typing` would slow every run.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

LESS, EQUAL, GREATER = 1, 2, 4
LARGEST = 2**63 - 1
OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}

allowed_work = int(os.environ.get("DISSENT_WORK", LARGEST))
work = 0
branch_counts: list[int] = []
operators: list[Callable[[Any, Any], Any]] = []
# For each site: the orders seen, the nearest unequal operands, and the last.
comparisons: dict[int, list[int]] = {}


def print_trace() -> None:
    edges = [struct.pack("<2I", *pair) for pair in enumerate(branch_counts) if pair[1]]
    operands = [
        struct.pack("<2I4q", site, *seen)
        for site, seen in comparisons.items()
        if min(seen) >= -LARGEST and max(seen) <= LARGEST
    ]
    counts = (work, work >= allowed_work, len(edges), len(operands), 0)
    trace = b"".join([struct.pack("<16sQ4I", b"\x1edissent-trace:", *counts), *edges, *operands])
    while trace:
        trace = trace[os.write(1, trace) :]


def enter(branch: int) -> bool:
    global work
    branch_counts[branch] += 1
    work += 1
    if work == allowed_work:
        print_trace()
        os._exit(0)
    return True


def as_number(value: object) -> int | None:
    if type(value) is str and len(value) == 1:
        return ord(value)
    if type(value) is float and abs(value) < LARGEST:
        return int(value)
    return value if type(value) is int else None


def compare(site: int, left: Any, right: Any) -> Any:
    a, b = left, right
    if type(a) is not int or type(b) is not int:
        a, b = as_number(a), as_number(b)
        if a is None or b is None:
            return operators[site](left, right)
    seen = comparisons.get(site)
    if seen is None:
        seen = comparisons[site] = [0, a, b, a, b]
    seen[0] |= LESS if a < b else EQUAL if a == b else GREATER
    if a != b and not 0 < abs(seen[1] - seen[2]) <= abs(a - b):
        seen[1], seen[2] = a, b
    seen[3], seen[4] = a, b
    return operators[site](left, right)


def call(hook: str, number: int, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(hook, ast.Load()), [ast.Constant(number), *arguments], [])


def new_branch() -> ast.expr:
    branch_counts.append(0)
    return call("_dissent_enter", len(branch_counts) - 1)


class Instrument(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # A compiler such as numba cannot call the hooks.
        if not any("jit" in ast.unparse(decorator) for decorator in node.decorator_list):
            self.generic_visit(node)
            node.body.insert(0, ast.Expr(new_branch()))
        return node

    def visit_If(self, node: ast.If | ast.For | ast.While) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(new_branch()))
        node.orelse.insert(0, ast.Expr(new_branch()))
        return node

    visit_For = visit_While = visit_If

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        node.body = ast.BoolOp(ast.And(), [new_branch(), node.body])
        node.orelse = ast.BoolOp(ast.And(), [new_branch(), node.orelse])
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        node.values[1:] = [ast.BoolOp(ast.And(), [new_branch(), it]) for it in node.values[1:]]
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, new_branch())
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        # The middle of a chain is evaluated twice, so it must have no effects.
        middle = (inner for it in node.comparators[:-1] for inner in ast.walk(it))
        has_effects = any(isinstance(it, (ast.Call, ast.NamedExpr)) for it in middle)
        self.generic_visit(node)
        if has_effects or any(type(op) not in OPERATORS for op in node.ops):
            return node
        operands = [node.left, *node.comparators]
        links = []
        for index, op in enumerate(node.ops):
            links.append(call("_dissent_compare", len(operators), *operands[index : index + 2]))
            operators.append(OPERATORS[type(op)])
        return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)


def run(entry: str, solution: str) -> None:
    """Runs the file `entry`, which is the file `solution` or a driver that compiles it."""
    plain_compile = builtins.compile

    def instrumenting_compile(source: Any, name: Any, mode: str, *more: Any, **named: Any) -> Any:
        flags = more[0] if more else named.get("flags", 0)
        if os.path.basename(name) == solution and not flags & ast.PyCF_ONLY_AST:
            tree = source if isinstance(source, ast.AST) else ast.parse(source, name)
            source = ast.fix_missing_locations(Instrument().visit(tree))
        return plain_compile(source, name, mode, *more, **named)

    hooks = {"_dissent_enter": enter, "_dissent_compare": compare, "compile": instrumenting_compile}
    vars(builtins).update(hooks)
    atexit.register(print_trace)
    sys.setrecursionlimit(sys.getrecursionlimit() + 4)
    path = os.path.join(os.path.dirname(__file__), entry)
    with open(path, "rb") as file:
        code = instrumenting_compile(file.read(), path, "exec", dont_inherit=True)
    namespace = vars(sys.modules["__main__"])
    namespace["__file__"] = sys.argv[0] = path
    exec(code, namespace)
