"""Calls a function-style Python solution. All loading is done before the first read."""

from __future__ import annotations
import __future__

import ast
import builtins
import os
import symtable
import sys
from types import ModuleType, TracebackType

TYPE_CHECKING = False  # Importing `typing` would slow every run.
if TYPE_CHECKING:
    from typing import Any, NoReturn

# What LeetCode imports, both whole and name by name. The first module to have a name gives it.
SUPPLIED = (
    *("collections", "math", "heapq", "bisect", "itertools", "functools", "typing", "string"),
    *("operator", "copy", "random", "re", "statistics", "datetime", "io", "sys", "json"),
    "sortedcontainers",
)
ESCAPES = {**{code: f"\\u{code:04x}" for code in range(32)}, ord('"'): '\\"', ord("\\"): "\\\\"}


class ReadsStdin(BaseException):
    """The solution's own code asked for standard input, which holds the driver's arguments."""


def refuse_stdin(*_: object, **__: object) -> NoReturn:
    raise ReadsStdin("a function-style solution gets its input as arguments")


class NoStdin:
    read = read1 = readline = readlines = readinto = fileno = __next__ = refuse_stdin

    def __iter__(self) -> NoStdin:
        return self

    def reconfigure(self, **_: object) -> None:
        pass

    @property
    def buffer(self) -> NoStdin:
        return self


def open_but_stdin(file: Any, *args: Any, **options: Any) -> Any:
    return refuse_stdin() if file in (0, "/dev/stdin") else open(file, *args, **options)


class TopLevel:
    """Surrounds each top-level statement, and forgives the failures of the user's own tests.

    Any other failure stands: it may have left a table half built.
    """

    def __init__(self, function_name: str) -> None:
        self.function_name = function_name
        self.cut_short = False
        self.lacks_module = False

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> bool:
        # Statements after one of these expect names that were never set, or expect not to run.
        self.cut_short |= isinstance(error, (ReadsStdin, SystemExit))
        if isinstance(error, ModuleNotFoundError):
            # Only its tests may need it. If the function does, this line explains the failure.
            print(f"dissent: went on without an import: {error}", file=sys.stderr)
            self.lacks_module = True
            return True
        in_test = kind in (AssertionError, Exception) or (self.lacks_module and kind is NameError)
        while trace:
            in_test |= trace.tb_frame.f_code.co_name == self.function_name
            trace = trace.tb_next
        return self.cut_short or in_test


def unbound_names(table: symtable.SymbolTable) -> set[str]:
    names = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names.union(*map(unbound_names, table.get_children()))


def supply(namespace: dict[str, Any], table: symtable.SymbolTable) -> None:
    """Imports only as much as the solution's undefined names call for."""
    own = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    missing = unbound_names(table) - own - set(vars(builtins)) - set(namespace)
    for module_name in SUPPLIED:
        if not (missing - set(SUPPLIED) or module_name in missing):
            continue
        try:
            module = __import__(module_name)
        except ImportError:
            continue
        public = set(getattr(module, "__all__", dir(module))) - set(SUPPLIED)
        namespace.update({name: getattr(module, name) for name in missing & public})
        if module_name in missing:
            namespace[module_name] = module
        missing -= set(namespace)


def load(path: str, function_name: str) -> ModuleType:
    with open(path, encoding="utf-8") as file:
        source = file.read()
    tree = ast.parse(source, path)
    for index, statement in enumerate(tree.body):
        is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        if not is_future and (index > 0 or ast.get_docstring(tree, clean=False) is None):
            guard = ast.copy_location(ast.Name("__top_level__", ast.Load()), statement)
            guarded = ast.With([ast.withitem(guard)], [statement])
            tree.body[index] = ast.copy_location(guarded, statement)

    module = sys.modules["solution"] = ModuleType("solution")
    vars(module).update(__file__=path, __top_level__=TopLevel(function_name), open=open_but_stdin)
    supply(vars(module), symtable.symtable(source, path, "exec"))
    # Annotations are not evaluated, as they may name the site's own classes.
    exec(compile(tree, path, "exec", __future__.annotations.compiler_flag, True), vars(module))
    return module


class Input:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.next = 0

    def number(self) -> int:
        start, self.next = self.next, self.data.index(b"\n", self.next) + 1
        return int(self.data[start : self.next])

    def value(self, item: str, depth: int) -> Any:
        number = self.number()
        if depth > 0:
            return [self.value(item, depth - 1) for _ in range(number)]
        if item == "integer":
            return number
        start, self.next = self.next, self.next + number + 1
        text = self.data[start : self.next - 1].decode()
        return list(text) if item == "characters" else text


def encode(value: Any, wanted: str) -> str:
    """Refuses a value of another type, lest two solutions agree on `None`."""
    is_bool = type(value).__name__.startswith("bool")
    is_integer = hasattr(value, "__index__") and not is_bool
    if wanted.endswith("[]"):
        if hasattr(value, "__iter__") and not isinstance(value, (str, dict)):
            return "[" + ",".join([encode(item, wanted[:-2]) for item in value]) + "]"
    elif wanted == "string":
        if isinstance(value, list) and all(isinstance(c, str) and len(c) == 1 for c in value):
            value = "".join(value)
        if isinstance(value, str):
            return '"' + value.translate(ESCAPES) + '"'
    elif wanted == "bool":
        if is_bool or (is_integer and value in (0, 1)):
            return "true" if value else "false"
    elif wanted == "double":
        if hasattr(value, "__float__") and not is_bool and abs(value) < float("inf"):
            return repr(float(value))
    elif is_integer:
        return str(int(value))
    sys.exit(f"dissent: the function gave {value!r:.200} where input.spec expects {wanted}")


def without_driver_frames(trace: TracebackType | None, path: str) -> TracebackType | None:
    while trace and trace.tb_frame.f_code.co_filename != path:
        trace = trace.tb_next
    return trace


def serve(
    file_name: str, names: list[str], arguments: list[tuple[str, int]], result: str, in_place: bool
) -> None:
    """`names` leads through any classes to the function."""
    path = os.path.join(os.path.dirname(__file__), file_name)
    read, write, stdin = os.read, os.write, sys.stdin
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10**7))
    stdout: Any = sys.stdout
    stdout.reconfigure(line_buffering=True)
    try:
        vars(sys)["stdin"] = NoStdin()
        os.read = lambda fd, length: refuse_stdin() if fd == 0 else read(fd, length)
        owner: Any = load(path, names[-1])
        for name in names[:-1]:
            owner = getattr(owner, name)

        data = Input(b"".join(iter(lambda: read(0, 1 << 14), b"")))
        for _ in range(data.number()):
            values = [data.value(item, depth) for item, depth in arguments]
            value = getattr(owner() if names[:-1] else owner, names[-1])(*values)
            frame = f"\x1edissent:{encode(values[0] if in_place else value, result)}\n".encode()
            while frame:
                frame = frame[write(1, frame) :]
    except (Exception, ReadsStdin) as error:
        trace = without_driver_frames(error.__traceback__, path)
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        sys.exit(1)
    finally:
        os.read, sys.stdin = read, stdin
