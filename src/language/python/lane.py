"""Runs a Python program in a native lane: lane.py LIBRARY LANE PROGRAM [ACCEPT ARGUMENT...].

With ACCEPT the program is a checker, and a run is clean if it ends with that exit code. Its input
then starts with the files that it reads, each as `NAME LENGTH`, a newline and its bytes. A blank
line ends them.
"""

import atexit
import ctypes
import os
import sys
import types


def main() -> None:
    library, lane, path, *for_checker = sys.argv[1:]
    success = int(for_checker[0]) if for_checker else 0
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    module = types.ModuleType("__main__")
    module.__file__ = path
    vars(module)["__builtins__"] = sys.modules["builtins"]
    sys.argv = [path, *for_checker[1:]]
    sys.path[0] = os.path.dirname(path)
    sys.modules["__main__"] = module
    # The program gets the depth that it would have with no frames beneath it.
    sys.setrecursionlimit(sys.getrecursionlimit() + 2)
    end_process, stdout, scratch = os._exit, sys.stdout, os.getcwd()
    ctypes.PyDLL(library).dissent_enter_lane(lane.encode())

    # Shutting the interpreter down costs many runs, so only what can print is done.
    status = 1
    try:
        if for_checker:
            unpack_files()
        ending: object = 0
        try:
            exec(code, vars(module))
        except SystemExit as stop:
            ending = 0 if stop.code is None else stop.code
        if not isinstance(ending, int) or ending != success:
            return
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        if not getattr(sys.stdout, "closed", False):
            sys.stdout.flush()
        for name in list(vars(module)):
            vars(module)[name] = None
        if not is_gone(stdout):
            stdout.flush()
        status = 0
    finally:
        try:
            for name in os.listdir(scratch) if for_checker else ():
                os.unlink(f"{scratch}/{name}")
        finally:
            end_process(status)


def unpack_files() -> None:
    """Moves the files out of standard input, which is itself a file."""
    heading, _, rest = os.pread(0, os.fstat(0).st_size, 0).partition(b"\n")
    while heading:
        name, length = heading.split()
        with open(name, "wb") as file:
            file.write(rest[: int(length)])
        heading, _, rest = rest[int(length) :].partition(b"\n")
    os.ftruncate(0, 0)
    os.pwrite(0, rest, 0)


def is_gone(stream: object) -> bool:
    try:
        return bool(getattr(stream, "closed", True))
    except ValueError:  # Its buffer was detached.
        return True


main()
