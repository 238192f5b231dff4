"""Gives each run of a Python lane its own seeds, at no cost to a program that draws on none.

The interpreter and its libraries are loaded once, with one seed. So whatever would use that seed
first asks the lane for this run's luck, which also keeps the draw from coming before the snapshot.
"""

from __future__ import annotations

import builtins
import ctypes
import gc
import os
import sys
import time
from types import MethodType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

IS_CPYTHON = sys.implementation.name == "cpython"
# As `watched_clocks` in chance.h: CPython's locks read the monotonic clock, and PyPy reads all.
WATCHED_CLOCKS = 1 if IS_CPYTHON else 0
CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
LIBRARY_FOLDER = os.path.dirname(os.__file__)
# A larger set keeps the order of the process, as a loop of `pop` would take too long.
MOST_REORDERED = 256


def watch(draw_luck: Callable[[], int], source: str) -> Callable[[], None]:
    """Returns what is to be called at the start of each run."""
    watch_clocks(draw_luck)
    watch_random(draw_luck)
    if "PYTHONHASHSEED" not in os.environ:
        hashes = Hashes(draw_luck)
        builtins.hash = hashes.of
        # PyPy's sets keep the order of insertion. From 3.13, `list` reads a set's table itself.
        if IS_CPYTHON and sys.version_info < (3, 13):
            hashes.reorder_sets()
    generator = sys.modules.get("numpy.random")
    if generator and (".random" in source or "rvs" in source):
        return lambda: generator.seed(draw_luck() >> 32)
    return lambda: None


def watch_clocks(draw_luck: Callable[[], int]) -> None:
    def read(clock: Callable[..., float], *arguments: int) -> float:
        draw_luck()
        return clock(*arguments)

    # A method, like a built-in and unlike a function, can be kept in a class.
    for name in (*CLOCKS, *(f"{clock}_ns" for clock in CLOCKS)):
        if hasattr(time, name):
            setattr(time, name, MethodType(read, getattr(time, name)))


def watch_random(draw_luck: Callable[[], int]) -> None:
    """All of `random` draws through two methods of one hidden generator."""
    module = sys.modules.get("random")
    generator: Any = getattr(module, "_inst", None)
    if generator is None:
        return
    drawing, seeding = ("random", "getrandbits", "getstate"), ("seed", "setstate")
    originals = {name: getattr(generator, name) for name in drawing + seeding}
    is_seeded = False

    def first_use(name: str, *arguments: object, **keywords: object) -> object:
        nonlocal is_seeded
        if not is_seeded:
            is_seeded = True
            vars(module).update(originals)
            vars(generator).update(originals)
            if name in drawing:
                generator.seed(draw_luck())
        return originals[name](*arguments, **keywords)

    for holder in (module, generator):
        vars(holder).update({name: MethodType(first_use, name) for name in originals})


def is_seeded(value: Any) -> bool:
    """Whether its hash surely depends on the seed."""
    kind = type(value)
    if kind is tuple:
        return any(map(is_seeded, value))
    return (kind is str or kind is bytes) and len(value) > 0


def is_called_by_program() -> bool:
    """Objects that libraries keep must hash as they did, and so must an object equal to a text."""
    code = sys._getframe(2).f_code
    path = code.co_filename
    is_library = path.startswith((LIBRARY_FOLDER, "<frozen")) or "-packages/" in path
    return not (is_library or "/dissent_driver" in path or code.co_name == "__hash__")


class Hashes:
    """The seed of text hashes cannot change in a running interpreter. A program sees it only
    through `hash` and in the order of sets, so these two act as under a seed of the run's own."""

    def __init__(self, draw_luck: Callable[[], int]) -> None:
        self.draw_luck = draw_luck
        self.real = hash

    def of(self, value: object) -> int:
        real = self.real(value)
        return self.mix(real) if is_seeded(value) and is_called_by_program() else real

    def mix(self, real: int) -> int:
        return self.real(b"%d %d" % (self.draw_luck(), real))

    def order(self, items: Iterator[object]) -> list[object]:
        luck, real = self.draw_luck(), self.real
        return sorted(items, key=lambda item: real(b"%d %d" % (luck, real(item))))

    def reorder_sets(self) -> None:
        real_pop = set.pop
        self.replace_iterator(frozenset)
        iterate = self.replace_iterator(set)

        def pop(items: set[object]) -> object:
            if holds_texts(items, iterate) and is_called_by_program():
                first = self.order(iterate(items))[0]
                set.remove(items, first)
                return first
            return real_pop(items)

        replace_method(set, "pop", pop)

    def replace_iterator(self, kind: Any) -> Callable[[Any], Iterator[object]]:
        """Returns the real one."""
        real: Callable[[Any], Iterator[object]] = kind.__iter__

        def iterate(items: Any) -> Iterator[object]:
            if holds_texts(items, real) and is_called_by_program():
                return while_unchanged(items, self.order(real(items)))
            return real(items)

        replace_method(kind, "__iter__", iterate)
        # The slot of a class that has `__iter__` looks that method up.
        iterator_slot(kind).value = iterator_slot(type("Model", (), {"__iter__": iterate})).value
        return real


def holds_texts(items: Any, iterate: Callable[[Any], Iterator[object]]) -> bool:
    """Any order of texts is that of some seed, which is not so where numbers are among them."""
    for first in iterate(items):
        if type(first) is int or not is_seeded(first):
            return False
        return 1 < len(items) <= MOST_REORDERED and all(map(is_seeded, iterate(items)))
    return False


def while_unchanged(items: set[object], order: list[object]) -> Iterator[object]:
    for item in order:
        if len(items) != len(order):
            break
        yield item
    if len(items) != len(order):
        raise RuntimeError("Set changed size during iteration")


def replace_method(kind: type, name: str, function: object) -> None:
    gc.get_referents(vars(kind))[0][name] = function
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def iterator_slot(kind: type) -> ctypes.c_void_p:
    """`tp_iter`, which is the 28th word of a type in every release of CPython 3."""
    return ctypes.c_void_p.from_address(id(kind) + 27 * ctypes.sizeof(ctypes.c_void_p))
