"""Runs a Python program in a native lane: lane.py LIBRARY LANE PROGRAM [ARGUMENT...]."""

from __future__ import annotations

import atexit
import ctypes
import os
import struct
import sys
import types

import lane_chance

REPLIES, UNSUPPORTED, LOADING = 4, 2, 4
LOADING_SECONDS = 60
# An import inside a block may never be reached, so only these are worth loading ahead.
WORTH_LOADING = {
    *("array", "bisect", "collections", "copy", "decimal", "fractions", "functools", "heapq"),
    *("itertools", "math", "numpy", "operator", "re", "scipy", "sortedcontainers", "string"),
}


def main() -> None:
    library_path, lane, path, *arguments = sys.argv[1:]
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    module = types.ModuleType("__main__")
    module.__file__ = path
    vars(module)["__builtins__"] = sys.modules["builtins"]
    sys.argv = [path, *arguments]
    sys.path[0] = os.path.dirname(path)
    sys.modules["__main__"] = module
    # The program gets the depth that it would have with no frames beneath it.
    sys.setrecursionlimit(sys.getrecursionlimit() + 2)

    tell(LOADING, LOADING_SECONDS)
    source = read_sources(sys.path[0])
    load_libraries(source, sys.path[0])
    tell(LOADING, 0)
    # A library's thread would not survive a fork, nor be put back.
    if len(os.listdir("/proc/self/task")) > 1:
        tell(UNSUPPORTED, 0)
        os._exit(0)

    # CPython must keep its lock, or it would wait for it after a fork. PyPy has no such library.
    library = getattr(ctypes, "PyDLL", ctypes.CDLL)(library_path)
    library.dissent_argument.restype = ctypes.c_char_p
    library.dissent_draw_luck.restype = ctypes.c_uint64
    reseed = lane_chance.watch(library.dissent_draw_luck, source)
    arguments_vary = "DISSENT_ARGUMENTS_VARY" in os.environ
    end_process, stdout = os._exit, sys.stdout
    library.dissent_enter_lane(lane.encode(), lane_chance.WATCHED_CLOCKS)

    exit_code = 1
    try:
        for index in range(len(arguments) if arguments_vary else 0):
            sys.argv[1 + index] = os.fsdecode(library.dissent_argument(index))
        reseed()
        ending: object = None
        try:
            exec(code, vars(module))
        except SystemExit as stop:
            ending = stop.code
        if ending is None or isinstance(ending, int):
            shut_down(module, stdout)
            exit_code = (ending or 0) & 0xFF
    finally:
        end_process(exit_code)


def tell(status: int, seconds: int) -> None:
    os.write(REPLIES, struct.pack("<4I", status, seconds * 1_000_000, 0, 0))


def read_sources(folder: str) -> str:
    """The program runs from a copy, which holds nothing but its own files."""
    texts = []
    for name in sorted(os.listdir(folder)):
        if name.endswith(".py"):
            with open(f"{folder}/{name}", encoding="utf-8-sig", errors="replace") as file:
                texts.append(file.read())
    return "\n".join(texts)


def load_libraries(source: str, folder: str) -> None:
    """Imports ahead what the program will, as a library may read the clock or make system calls
    that a lane cannot answer. Errors are left for the program to meet."""
    for name in ("OPENBLAS", "OMP", "MKL"):
        os.environ[f"{name}_NUM_THREADS"] = "1"
    own = {name.partition(".")[0] for name in os.listdir(folder)}
    for name, members in [("random", []), *find_imports(source)]:
        if name.partition(".")[0] in own:
            continue
        try:
            __import__(name, fromlist=members)
        except Exception:
            continue
    # These load their parts on first use, and `unique` asks for masked arrays.
    for name in ("numpy", "scipy"):
        package = sys.modules.get(name)
        for part in set(dir(package)) - set(vars(package)) if package else ():
            if f".{part}." in source or (part == "ma" and "unique" in source):
                getattr(package, part, None)


def find_imports(source: str) -> list[tuple[str, list[str]]]:
    """Each module, with the names that are taken from it."""
    found: list[tuple[str, list[str]]] = []
    for line in source.splitlines():
        for statement in line.partition("#")[0].split(";") if "import" in line else ():
            start, _, rest = f" {statement}".partition(" import ")
            names = [words[0] for part in rest.split(",") if (words := part.strip(" ()").split())]
            origin = start.split()
            if origin[:1] == ["from"] and len(origin) == 2:
                imports = [(origin[1], names)]
            else:
                imports = [] if origin else [(name, []) for name in names]
            is_sure = not line[0].isspace()
            found += [it for it in imports if is_sure or it[0].partition(".")[0] in WORTH_LOADING]
    return found


def shut_down(module: types.ModuleType, stdout: object) -> None:
    """Shutting the interpreter down costs many runs, so only what can print is done."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not getattr(sys.stdout, "closed", False):
        sys.stdout.flush()
    for name in list(vars(module)):
        vars(module)[name] = None
    try:
        if not getattr(stdout, "closed", True):
            stdout.flush()  # type: ignore[attr-defined]
    except ValueError:  # Its buffer was detached.
        pass


main()
