"""The speed of searches. Each row is a ratio to a peer that is measured in the same run."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from rig import CANDIES, JOBS, REPOSITORY, Rig, Table, Timer, compiled, measure, medians
from speed import write_grids

SPEC = (REPOSITORY / "cases/moving-candies/input.spec").read_text()
HERE = Path(__file__).resolve().parent
LENGTH_DP, DIJKSTRA = CANDIES / "length_dp.cpp", CANDIES / "dijkstra.py"
ROUNDS = 3

# What is measured, beside what, the two figures, and their ratio.
Row = tuple[str, str, str, str, str]


def searching(rig: Rig, root: Path, *scope: str) -> Timer:
    """Microseconds a run, where each input makes two. No output of an earlier search is used."""
    rig.dissent(root, "exhaust", "--max-size=4", "--no-cache")

    def once() -> float:
        run = rig.dissent(root, "exhaust", *scope, "--no-cache")
        return run.seconds / (2 * int(run.problem["checked"])) * 1e6

    return once


def twice(rig: Rig, source: Path) -> Path:
    return rig.workspace(SPEC, [source, source])


def faster(what: str, peer_name: str, ours: Timer, peer: Timer) -> Row:
    own, other = medians(ours, peer, rounds=ROUNDS)
    return what, peer_name, f"{own:,.2f} µs", f"{other:,.0f} µs", f"{other / own:,.0f} times faster"


def slower(what: str, peer_name: str, ours: Timer, peer: Timer) -> Row:
    own, other = medians(ours, peer, rounds=ROUNDS)
    return what, peer_name, f"{own:,.2f} µs", f"{other:,.2f} µs", f"{own / other:.1f} times slower"


def function(name: str, rig: Rig) -> Row:
    root, source = rig.workspace(None, []), CANDIES / name
    shutil.copy(source, root)
    loop = compiled(Path(shutil.copy(HERE / f"loop{source.suffix}", root)), root)
    ours = searching(rig, twice(rig, source), "--max-size=20", "--where=h == 4 and w == 5")
    return slower(
        f"`{name}`", "a plain loop", ours, lambda: measure([loop], root).seconds / 2**20 * 1e6
    )


def program(name: str, rig: Rig) -> Row:
    root = rig.workspace(None, [])
    count = len(write_grids(root, 2048))
    each = f'for f; do {compiled(CANDIES / name, root)} <"$f" >"$f.out"; done'
    loop = ["sh", "-c", f"ls *.in | xargs -P{JOBS} -n 256 sh -c '{each}' sh"]
    ours = searching(rig, twice(rig, CANDIES / name), "--max-size=16")
    return faster(
        f"`{name}`", "`xargs -P2`", ours, lambda: measure(loop, root).seconds / count * 1e6
    )


def lane(name: str, size: int, rig: Rig) -> Row:
    root = twice(rig, CANDIES / name)
    fresh = searching(rig, root, "--lane=fresh", "--time=2")
    return faster(f"`{name}`", "fresh processes", searching(rig, root, f"--max-size={size}"), fresh)


def numpy(rig: Rig) -> Row:
    python = rig.python_with("numpy")

    def starting_with(first_line: str) -> Timer:
        root = twice(rig, DIJKSTRA)
        (root / "dissent.toml").write_text(f'[languages.python]\ninterpreter = "{python}"')
        for source in (root / "solutions/p").iterdir():
            source.write_text(first_line + source.read_text())
        return searching(rig, root, "--max-size=14")

    ours, peer = starting_with("import numpy\n"), starting_with("")
    return slower("`dijkstra.py` with `import numpy`", "without", ours, peer)


def checker(rig: Rig) -> Row:
    root = twice(rig, LENGTH_DP)
    shutil.copy(HERE / "check.cpp", root / "cases/p")
    (root / "cases/p/problem.toml").write_text('checker = "check.cpp"\nchecker_style = "testlib"')
    ours, peer = (searching(rig, it, "--max-size=16") for it in (root, twice(rig, LENGTH_DP)))
    return slower("`length_dp.cpp` with a C++ checker", "without", ours, peer)


def reach(rig: Rig) -> Row:
    def inputs_compared(sources: Sequence[Path]) -> Timer:
        root = rig.workspace(SPEC, sources)
        rig.dissent(root, "exhaust", "--max-size=4", "--no-cache")

        def once() -> float:
            variants = rig.dissent(root, "exhaust", "--time=3", "--no-cache").problem["variants"]
            return min(float(it["compared"]) for it in variants if it["variant"].endswith(".cpp"))

        return once

    pair = [LENGTH_DP, LENGTH_DP]
    own, alone = medians(inputs_compared([*pair, DIJKSTRA]), inputs_compared(pair), rounds=ROUNDS)
    what = "Inputs in 3 s of two C++ variants beside `dijkstra.py`"
    return what, "alone", f"{own:,.0f}", f"{alone:,.0f}", f"{own / alone:.0%}"


def again(rig: Rig) -> Row:
    root = rig.workspace(SPEC, [LENGTH_DP])
    solution = root / "solutions/p/v0.cpp"
    brute = Path(shutil.copy(DIJKSTRA, root / "solutions/p/brute.py"))
    rig.dissent(root, "exhaust", "--max-size=4")

    def after_editing(*sources: Path) -> float:
        for source in sources:
            comment = "# edited\n" if source == brute else "// edited\n"
            source.write_text(source.read_text() + comment)
        return rig.dissent(root, "exhaust", "--max-size=16").seconds

    first, second = medians(
        partial(after_editing, solution, brute), partial(after_editing, solution), rounds=ROUNDS
    )
    what = "`exhaust` after an edit, with a Python brute force"
    ratio = f"{first / second:.1f} times faster"
    return what, "the first", f"{second:.2f} s", f"{first:.2f} s", ratio


ROWS: dict[str, Callable[[Rig], Row]] = {
    "cpp-function": partial(function, "topcoder.cpp"),
    "rust-function": partial(function, "topcoder.rs"),
    "c": partial(program, "relaxing_bfs.c"),
    "cpp": partial(program, "length_dp.cpp"),
    "rust": partial(lane, "length_dp.rs", 16),
    "python": partial(lane, "dijkstra.py", 14),
    "java": partial(lane, "ZeroOneBfs.java", 14),
    "javascript": partial(lane, "length_dp.js", 14),
    "numpy": numpy,
    "reach": reach,
    "again": again,
    "checker": checker,
}


def table(names: Sequence[str], rig: Rig) -> Table:
    yield "Row", "Search", "Beside", "Search's figure", "Peer's", "Ratio"
    for name in names:
        yield f"`{name}`", *ROWS[name](rig)
