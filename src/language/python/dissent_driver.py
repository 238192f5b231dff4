"""Calls a function-style Python solution. All loading is done before the first read."""

from __future__ import annotations

import os
import sys

from dissent_driver_loading import NoStdin, ReadsStdin, allow_deep_recursion, load, refuse_stdin
from dissent_driver_values import Input, ListNode, TreeNode, write_integer, writer

TYPE_CHECKING = False  # Importing `typing` would slow every run.
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType
    from typing import Any


def caller(step: dict[str, Any], data: Input) -> Callable[[Any], str]:
    """What reads a function's arguments, calls it on an object, and writes its output."""
    readers = [data.reader(argument["type"], argument) for argument in step["arguments"]]
    name, changed, printed = step["name"], step["changed"], step["printed"]
    kind = printed.lstrip("@")
    write = data.table_writer(kind) if ":" in kind else writer(kind, step["characters"])

    def call_for_prefix(owner: Any) -> str:
        values = [read() for read in readers]
        count = write_integer(getattr(owner, name)(*values))
        # What follows the prefix may be anything.
        kept = values[changed][: int(count)] if int(count) >= 0 else values[changed]
        return f"@prefix {count} {write(kept)}"

    def call(owner: Any) -> str:
        values = [read() for read in readers]
        value = getattr(owner, name)(*values)
        return write(value if changed is None else values[changed])

    return call_for_prefix if printed.startswith("@") else call


def class_caller(plan: dict[str, Any], data: Input) -> Callable[[Any], str]:
    readers = [data.reader(argument["type"], argument) for argument in plan["entry"]["arguments"]]
    operations = [caller(step, data) for step in plan["operations"]]
    line = data.line

    def call(new: Any) -> str:
        owner = new(*[read() for read in readers])
        results = [operations[int(line())](owner) for _ in range(int(line()))]
        return f"[{','.join(['null', *results])}]"

    return call


def without_driver_frames(trace: TracebackType | None, path: str) -> TracebackType | None:
    while trace and trace.tb_frame.f_code.co_filename != path:
        trace = trace.tb_next
    return trace


def serve(file_name: str, classes: list[str], plan: dict[str, Any], **given: type) -> None:
    """`classes` leads from the module to the class that has the function, if one does."""
    path = os.path.join(os.path.dirname(__file__), file_name)
    read, write, stdin = os.read, os.write, sys.stdin
    allow_deep_recursion()
    stdout: Any = sys.stdout
    stdout.reconfigure(line_buffering=True)
    try:
        vars(sys)["stdin"] = NoStdin()
        os.read = lambda fd, length: refuse_stdin() if fd == 0 else read(fd, length)
        names = [step["name"] for step in plan["operations"] or [plan["entry"]]]
        module = load(path, names, {"ListNode": ListNode, "TreeNode": TreeNode, **given})
        owner: Any = module
        for name in classes:
            owner = getattr(owner, name)

        data = Input(stdin.buffer, vars(module))
        call = class_caller(plan, data) if plan["operations"] else caller(plan["entry"], data)
        needs_object = bool(classes) and not plan["operations"]
        for _ in range(int(data.line())):
            data.made.clear()
            frame = f"\x1edissent:{call(owner() if needs_object else owner)}\n".encode()
            while frame:
                frame = frame[write(1, frame) :]
    except (Exception, ReadsStdin) as error:
        trace = without_driver_frames(error.__traceback__, path)
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        sys.exit(1)
    finally:
        os.read, sys.stdin = read, stdin
