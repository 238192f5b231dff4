"""Time and the harness's own memory, at one and at ten times the work."""

import shutil
from pathlib import Path

from rig import Measured, Rig, Table

SUM = Path(__file__).resolve().parent / "sum.c"
BIG_ARRAY = "n : 1..1e8\na[n] : 1..1e9"
# A function's argument: its line of the spec, its type, ten bytes of it, and the items in those.
ARGUMENTS = {
    "array": ("a[n] : 1..1e9", "vector<int>", "100000000 ", 1),
    "string": ("a[n] : [a-z]", "string", "abcdefghij", 10),
    "grid": ("a[n][9] : [.#]", "vector<string>", "....#....\n", 1),
    "words": ("a[n][1..20] : [a-z]", "vector<string>", "abcdefghi\n", 1),
}
HEADING = "Work", "Seconds", "Harness memory, MiB"


def row(label: str, run: Measured) -> tuple[str, str, str]:
    return label, f"{run.seconds:.2f}", f"{run.peak_mib:.0f}"


def prepared(rig: Rig, spec: str | None, variants: int) -> Path:
    """A workspace whose builds are cached."""
    warm_up = rig.workspace("n : 1..1\na[n] : 1..1", [SUM, SUM])
    rig.dissent(warm_up, "exhaust")
    return rig.workspace(spec, [SUM] * variants)


def memory(rig: Rig) -> Table:
    yield HEADING
    for digits in (6, 7):
        root = prepared(rig, f"n : {digits}..{digits}\na[n] : 0..9", 2)
        run = rig.dissent(root, "exhaust", f"--max-size={digits}", watch_memory=True)
        yield row(f"`exhaust`, {run.problem['checked']:,} inputs", run)


def cases(rig: Rig) -> Table:
    yield HEADING
    for count in (10_000, 100_000):
        root = prepared(rig, None, 1)
        for index in range(count):
            (root / f"cases/p/{index}.in").write_text(f"1\n{index}\n")
            (root / f"cases/p/{index}.ans").write_text(f"{index}\n")
        yield row(f"`run`, {count:,} cases", rig.dissent(root, "run", watch_memory=True))
        shutil.rmtree(root)
    for megabytes in (20, 200):
        count = megabytes * 100_000
        root = prepared(rig, BIG_ARRAY, 1)
        (root / "cases/p/problem.toml").write_text("time_limit = 30")
        (root / "cases/p/1.in").write_text(f"{count}\n" + "100000000 " * count + "\n")
        (root / "cases/p/1.ans").write_text(f"{count * 100_000_000}\n")
        run = rig.dissent(root, "run", watch_memory=True)
        yield row(f"`run`, one case of {megabytes} MB with a spec", run)
        shutil.rmtree(root)
        for shape in ARGUMENTS:
            yield row(f"`run`, a function's {shape} of {megabytes} MB", call(rig, shape, count))


def call(rig: Rig, shape: str, count: int) -> Measured:
    """Passes a C++ function an argument of `count` pieces."""
    spec, parameter, piece, length = ARGUMENTS[shape]
    root = rig.workspace(f"n : 1..1e9\n{spec}\ncall items(a) -> long", [])
    (root / "solutions/p/a.cpp").write_text(f"long items({parameter}& a) {{ return a.size(); }}")
    (root / "cases/p/problem.toml").write_text("time_limit = 30\nmemory_limit = 2048")
    (root / "cases/p/1.in").write_text(f"{count * length}\n{(piece * count).rstrip()}\n")
    (root / "cases/p/1.ans").write_text(f"{count * length}\n")
    run = rig.dissent(root, "run", watch_memory=True)
    shutil.rmtree(root)
    return run


def inputs(rig: Rig) -> Table:
    yield HEADING
    shapes = {"an array": "a[n] : 1..1e6", "a tree": "(u v)[n-1] : tree(n)"}
    for shape, line in shapes.items():
        for count in (200_000, 2_000_000):
            root = prepared(rig, f"n : {count}..{count}\n{line}", 2)
            run = rig.dissent(root, "stress", "--count=4", "--lane=fresh", watch_memory=True)
            yield row(f"Generate and run 4 inputs, {shape} of {count:,}", run)
            if shape == "an array":
                body = "999999 " * count + "\n"
            else:
                body = "".join(
                    f"{1 + v * 7919 % 1_000_003 % (v - 1)} {v}\n" for v in range(2, count + 1)
                )
            (root / "cases/p/1.in").write_text(f"{count}\n{body}")
            run = rig.dissent(root, "run", watch_memory=True)
            yield row(f"Validate and run, {shape} of {count:,}", run)
