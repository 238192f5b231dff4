"""Runs the top level of a function-style solution, with the names that LeetCode gives it."""

from __future__ import annotations
import __future__

import ast
import builtins
import dis
import sys
from types import CodeType, ModuleType, TracebackType

TYPE_CHECKING = False  # Importing `typing` would slow every run.
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn

# What LeetCode imports, both whole and name by name. The first module to have a name gives it.
SUPPLIED = (
    *("collections", "math", "heapq", "bisect", "itertools", "functools", "typing", "string"),
    *("operator", "copy", "random", "re", "statistics", "datetime", "io", "sys", "json"),
    "sortedcontainers",
)
RECURSION_LIMIT = 10**7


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

    def __init__(self, function_names: list[str]) -> None:
        self.function_names = function_names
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
            in_test |= trace.tb_frame.f_code.co_name in self.function_names
            trace = trace.tb_next
        return self.cut_short or in_test


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def supply(namespace: dict[str, Any], code: CodeType) -> None:
    """Imports only as much as the solution's undefined names call for."""
    loads = ("LOAD_GLOBAL", "LOAD_NAME")
    used = {step.argval for step in instructions(code) if step.opname in loads}
    stores = ("STORE_GLOBAL", "STORE_NAME")
    own = {step.argval for step in dis.get_instructions(code) if step.opname in stores}
    missing = used - own - set(vars(builtins)) - set(namespace) - {"__annotations__"}
    for module_name in SUPPLIED:
        if not (missing - set(SUPPLIED) or module_name in missing):
            continue
        try:
            module = __import__(module_name)
        except ImportError:
            if any(name.startswith("Sorted") for name in missing):
                print(f"dissent: this needs `pip install {module_name}`", file=sys.stderr)
            continue
        public = set(getattr(module, "__all__", dir(module))) - set(SUPPLIED)
        namespace.update({name: getattr(module, name) for name in missing & public})
        if module_name in missing:
            namespace[module_name] = module
        missing -= set(namespace)


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    if sys.implementation.name == "cpython" and (3, 12) <= sys.version_info[:2] <= (3, 13):
        # These two count calls that pass through C, as under `lru_cache`, against a bound that
        # nothing sets. In the thread's state, what is left of it follows the recursion limit.
        import ctypes

        get_state = ctypes.pythonapi.PyThreadState_Get
        get_state.restype = ctypes.POINTER(ctypes.c_int)
        state = get_state()
        for place in range(20):
            if state[place] == RECURSION_LIMIT and 0 < state[place + 1] < RECURSION_LIMIT // 10:
                state[place + 1] = RECURSION_LIMIT
                break


def load(path: str, function_names: list[str], given: dict[str, Any]) -> ModuleType:
    """The solution's own definitions replace those that it is `given`."""
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    for index, statement in enumerate(tree.body):
        is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        if not is_future and (index > 0 or ast.get_docstring(tree, clean=False) is None):
            guard = ast.copy_location(ast.Name("__top_level__", ast.Load()), statement)
            guarded = ast.With([ast.withitem(guard)], [statement])
            tree.body[index] = ast.copy_location(guarded, statement)

    module = sys.modules["solution"] = ModuleType("solution")
    vars(module).update(given, __file__=path, open=open_but_stdin)
    vars(module).update(__top_level__=TopLevel(function_names))
    # Annotations are not evaluated, as they may name the site's own classes.
    code = compile(tree, path, "exec", __future__.annotations.compiler_flag, True)
    supply(vars(module), code)
    exec(code, vars(module))
    return module
