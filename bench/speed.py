"""Speed, each figure as a ratio to a peer that is measured in the same run."""

import shutil
import subprocess
from pathlib import Path

from rig import CANDIES, JOBS, REPOSITORY, Rig, Table, Timer, measure, medians

SPEC = (REPOSITORY / "cases/moving-candies/input.spec").read_text()
HERE = Path(__file__).resolve().parent
COMPILERS = {
    ".c": ["gcc", "-O2"],
    ".cpp": ["g++", "-O2", "-std=gnu++20", "-pthread"],
    ".rs": ["rustc", "-O", "--edition=2021"],
}


def compiled(source: Path, root: Path) -> Path:
    program = root / "program"
    measure([*COMPILERS[source.suffix], source, "-o", program], root)
    return program


def write_grids(folder: Path, count: int) -> list[Path]:
    """4x4 grids, spread over all 65,536."""
    paths = [folder / f"{index}.in" for index in range(count)]
    for index, path in enumerate(paths):
        cells = f"{index * 40503 % 65536:016b}".replace("0", ".").replace("1", "#")
        path.write_text("4 4\n" + "".join(cells[at : at + 4] + "\n" for at in (0, 4, 8, 12)))
    return paths


def micros_a_run(rig: Rig, source: Path, *scope: str) -> Timer:
    """Two copies of `source` are compared, so each input makes two runs."""
    root = rig.workspace(SPEC, [source, source])
    rig.dissent(root, "exhaust", "--max-size=4")

    def once() -> float:
        run = rig.dissent(root, "exhaust", *scope)
        return run.seconds / (2 * int(run.problem["checked"])) * 1e6

    return once


def native(rig: Rig) -> Table:
    def shell_loop(source: Path) -> Timer:
        root = rig.workspace(None, [])
        count = len(write_grids(root, 2048))
        each = f'for f; do {compiled(source, root)} <"$f" >"$f.out"; done'
        loop = f"ls *.in | xargs -P{JOBS} -n 256 sh -c '{each}' sh"
        return lambda: measure(["sh", "-c", loop], root).seconds / count * 1e6

    yield "Program", "`xargs -P2`, µs a run", "`exhaust`, µs a run", "Ratio"
    for name in ("relaxing_bfs.c", "length_dp.cpp"):
        source = CANDIES / name
        peer, ours = medians(shell_loop(source), micros_a_run(rig, source, "--max-size=16"))
        yield f"`{name}`", f"{peer:,.0f}", f"{ours:.2f}", f"{peer / ours:.0f}"


def languages(rig: Rig) -> Table:
    yield "Program", "`--lane fresh`, µs a run", "`--lane auto`, µs a run", "Ratio"
    sizes = {"length_dp.rs": 16, "dijkstra.py": 14, "ZeroOneBfs.java": 12, "length_dp.js": 10}
    for name, size in sizes.items():
        fresh, auto = medians(
            micros_a_run(rig, CANDIES / name, "--lane=fresh", "--time=2"),
            micros_a_run(rig, CANDIES / name, f"--max-size={size}"),
        )
        yield f"`{name}`", f"{fresh:,.0f}", f"{auto:,.1f}", f"{fresh / auto:.0f}"


def functions(rig: Rig) -> Table:
    def plain_loop(solution: Path) -> Timer:
        root = rig.workspace(None, [])
        shutil.copy(solution, root)
        program = compiled(Path(shutil.copy(HERE / f"loop{solution.suffix}", root)), root)
        return lambda: measure([program], root).seconds / 2**20 * 1e6

    yield "Function", "Plain loop, µs a call", "`exhaust`, µs a call", "Times slower"
    for name in ("topcoder.cpp", "topcoder.rs"):
        peer, ours = medians(
            plain_loop(CANDIES / name),
            micros_a_run(rig, CANDIES / name, "--max-size=20", "--where=h == 4 and w == 5"),
        )
        yield f"`{name}`", f"{peer:.2f}", f"{ours:.2f}", f"{ours / peer:.1f}"


def suite(rig: Rig) -> Table:
    source = CANDIES / "length_dp.cpp"
    root = rig.workspace(None, [source])
    program = compiled(source, root)
    for path in write_grids(root / "cases/p", 1000):
        answer = subprocess.run(program, input=path.read_bytes(), capture_output=True, check=True)
        path.with_suffix(".out").write_bytes(answer.stdout)
    oj = [*rig.oj(), "test", f"-j{JOBS}", "-d", "cases/p", "-c", program]
    rig.dissent(root, "run")

    def first_run() -> float:
        shutil.rmtree(rig.folder / "cache/results")
        return rig.dissent(root, "run").seconds

    peer, first, again = medians(
        lambda: measure(oj, root).seconds, first_run, lambda: rig.dissent(root, "run").seconds
    )
    yield "1,000 cases", "`oj test -j 2`, s", "`run`, s", "Ratio"
    for label, ours in (("Results not cached", first), ("Nothing changed", again)):
        yield label, f"{peer:.2f}", f"{ours:.3f}", f"{peer / ours:.1f}"


def rebuild(rig: Rig) -> Table:
    root = rig.workspace(None, [])
    source = root / "solutions/p/a.cpp"
    source.write_text("#include <bits/stdc++.h>\n" + (CANDIES / "length_dp.cpp").read_text())
    (root / "cases/p/1.in").write_text("2 2\n##\n##\n")
    (root / "cases/p/1.ans").write_text("0\n")
    rig.dissent(root, "run")

    def edit_and_run() -> float:
        source.write_text(source.read_text() + "// edited\n")
        return rig.dissent(root, "run").seconds

    def compiler(command: str) -> Timer:
        return lambda: measure([*command.split(), source], root).seconds

    commands = ["g++ -O2", "g++ -O2 -std=gnu++20"]
    ours, *peers = medians(edit_and_run, *map(compiler, commands))
    yield "Peer", "Peer, s", "`run` after an edit, s", "Ratio"
    for command, peer in zip(commands, peers, strict=True):
        yield f"`{command}`", f"{peer:.2f}", f"{ours:.2f}", f"{peer / ours:.1f}"


def confirm(rig: Rig) -> Table:
    yield "Problem", "Up to size", "Inputs", "Programs", "Seconds"
    for problem, size, inputs in (
        ("moving-candies", 20, 5_557_392),
        ("shortest-cell-path", 12, 1_062_892),
    ):
        folder = REPOSITORY / "solutions" / problem
        names = [path.name for path in sorted(folder.iterdir()) if path.suffix in COMPILERS]
        chosen = [f"-s{name}" for name in [*names, "brute_force/simple_paths.rs"]]
        rig.dissent(REPOSITORY, "exhaust", problem, *chosen, "--max-size=4")
        run = rig.dissent(REPOSITORY, "exhaust", problem, *chosen, f"--max-size={size}")
        assert (run.problem["checked"], run.problem["complete"]) == (inputs, True)
        yield f"`{problem}`", str(size), f"{inputs:,}", str(len(chosen)), f"{run.seconds:.1f}"
