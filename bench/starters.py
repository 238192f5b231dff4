"""The lanes of the languages that no bundled problem uses, on what `dissent new` writes."""

from pathlib import Path

from rig import REPOSITORY, Rig, Table, Timer, medians

SPEC = "n : 1..20\na[n] : -9..9\n"
STARTERS = {"go": "go", "typescript": "ts", "csharp": "cs", "kotlin": "kt"}


def micros_a_run(rig: Rig, root: Path, lane: str) -> Timer:
    def once() -> float:
        run = rig.dissent(root, "stress", f"--lane={lane}", "--time=3")
        return run.seconds / (2 * int(run.problem["checked"])) * 1e6

    return once


def lanes(rig: Rig) -> Table:
    yield "Program", "`--lane fresh`, µs a run", "`--lane auto`, µs a run", "Ratio"
    for language, extension in STARTERS.items():
        source = REPOSITORY / f"src/language/{language}/starter/solution.{extension}"
        root = rig.workspace(SPEC, [source, source])
        rig.dissent(root, "exhaust", "--max-size=2")
        fresh, auto = medians(micros_a_run(rig, root, "fresh"), micros_a_run(rig, root, "auto"))
        yield f"`{source.name}`", f"{fresh:,.0f}", f"{auto:,.1f}", f"{fresh / auto:.0f}"
