"""Measures dissent beside its peers: python3 bench/run.py [SECTION]...

Prints one Markdown table for each section. docs/benchmarks.md gives the method.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import scale
import speed
import starters
from rig import REPOSITORY, Rig

SECTIONS = {
    "native": speed.native,
    "languages": speed.languages,
    "starters": starters.lanes,
    "functions": speed.functions,
    "suite": speed.suite,
    "rebuild": speed.rebuild,
    "confirm": speed.confirm,
    "memory": scale.memory,
    "cases": scale.cases,
    "inputs": scale.inputs,
}


def main() -> None:
    chosen = sys.argv[1:] or list(SECTIONS)
    if unknown := [name for name in chosen if name not in SECTIONS]:
        sys.exit(f"no section {unknown[0]}; there are {', '.join(SECTIONS)}")
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=REPOSITORY, check=True)
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        for name in chosen:
            print(f"\n## {name}\n")
            for index, row in enumerate(SECTIONS[name](rig)):
                print("| " + " | ".join(row) + " |", flush=True)
                if index == 0:
                    print("|---" * len(row) + "|")


main()
