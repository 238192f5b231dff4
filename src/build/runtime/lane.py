"""Runs a Python program in a native lane: lane.py LIBRARY LANE PROGRAM."""

import atexit
import ctypes
import os
import sys
import types


def main() -> None:
    library, lane, path = sys.argv[1:]
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    module = types.ModuleType("__main__")
    module.__file__ = path
    vars(module)["__builtins__"] = sys.modules["builtins"]
    sys.argv = [path]
    sys.path[0] = os.path.dirname(path)
    sys.modules["__main__"] = module
    # The program gets the depth that it would have with no frames beneath it.
    sys.setrecursionlimit(sys.getrecursionlimit() + 2)
    leave, stdout = os._exit, sys.stdout
    ctypes.PyDLL(library).dissent_enter_lane(lane.encode())

    # Shutting the interpreter down costs many runs, so only what can print is done.
    try:
        try:
            exec(code, vars(module))
        except SystemExit as stop:
            if stop.code is not None and (not isinstance(stop.code, int) or stop.code):
                leave(1)
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        if not getattr(sys.stdout, "closed", False):
            sys.stdout.flush()
        for name in list(vars(module)):
            vars(module)[name] = None
        if not is_gone(stdout):
            stdout.flush()
        leave(0)
    finally:
        leave(1)


def is_gone(stream: object) -> bool:
    try:
        return bool(getattr(stream, "closed", True))
    except ValueError:  # Its buffer was detached.
        return True


main()
