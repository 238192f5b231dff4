"""Measures dissent beside its peers: python3 bench/run.py [SECTION | ROW]...

Prints one Markdown table for each section. A row of `searches` can be named by itself.
DISSENT names another binary than the release build. docs/benchmarks.md gives the method.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import hunting
import mutants
import scale
import searches
import speed
import starters
from rig import REPOSITORY, Rig, Table

SECTIONS: dict[str, Callable[[Rig], Table]] = {
    "searches": partial(searches.table, list(searches.ROWS)),
    "bugs": hunting.bugs,
    "starters": starters.lanes,
    "suite": speed.suite,
    "rebuild": speed.rebuild,
    "confirm": speed.confirm,
    "harden": mutants.harden,
    "memory": scale.memory,
    "cases": scale.cases,
    "inputs": scale.inputs,
}


def main() -> None:
    chosen = sys.argv[1:] or list(SECTIONS)
    known = [*SECTIONS, *searches.ROWS]
    if unknown := [name for name in chosen if name not in known]:
        sys.exit(f"no section or row {unknown[0]}; there are {', '.join(known)}")
    tables = {name: SECTIONS[name] for name in chosen if name in SECTIONS}
    if rows := [name for name in chosen if name in searches.ROWS]:
        tables = {"searches": partial(searches.table, rows), **tables}
    if "DISSENT" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=REPOSITORY, check=True)
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        for name, table in tables.items():
            print(f"\n## {name}\n")
            for index, row in enumerate(table(rig)):
                print("| " + " | ".join(row) + " |", flush=True)
                if index == 0:
                    print("|---" * len(row) + "|")


main()
