"""The speed of `run`, each figure as a ratio to a peer that is measured in the same run."""

import shutil
import subprocess
from pathlib import Path

from rig import CANDIES, COMPILERS, JOBS, REPOSITORY, Rig, Table, Timer, compiled, measure, medians


def write_grids(folder: Path, count: int) -> list[Path]:
    """4x4 grids, spread over all 65,536."""
    paths = [folder / f"{index}.in" for index in range(count)]
    for index, path in enumerate(paths):
        cells = f"{index * 40503 % 65536:016b}".replace("0", ".").replace("1", "#")
        path.write_text("4 4\n" + "".join(cells[at : at + 4] + "\n" for at in (0, 4, 8, 12)))
    return paths


def suite(rig: Rig) -> Table:
    source = CANDIES / "length_dp.cpp"
    root = rig.workspace(None, [source])
    program = compiled(source, root)
    for path in write_grids(root / "cases/p", 1000):
        answer = subprocess.run(program, input=path.read_bytes(), capture_output=True, check=True)
        path.with_suffix(".out").write_bytes(answer.stdout)
    # It would look for an update on the network.
    oj_path = rig.python_with("online-judge-tools", "setuptools").with_name("oj")
    oj: list[str | Path] = [
        "unshare",
        "-rn",
        oj_path,
        "test",
        f"-j{JOBS}",
        "-d",
        "cases/p",
        "-c",
        program,
    ]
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
        run = rig.dissent(
            REPOSITORY, "exhaust", problem, *chosen, f"--max-size={size}", "--no-cache"
        )
        assert (run.problem["checked"], run.problem["complete"]) == (inputs, True)
        yield f"`{problem}`", str(size), f"{inputs:,}", str(len(chosen)), f"{run.seconds:.1f}"
