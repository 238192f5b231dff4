"""What `hunt` finds beside `exhaust` and `stress`, in the same time, and which stage finds it."""

import json
import subprocess
import time
from pathlib import Path

from bugs import BUGS
from rig import BINARY, JOBS, Rig, Table

SECONDS = 10


def outcome(root: Path, command: str, name: str) -> str:
    options = [f"--time={SECONDS}", f"-j{JOBS}", "--no-save", "--no-cache", "--format=json"]
    start = time.perf_counter()
    ran = subprocess.run(
        [BINARY, command, name, *options], cwd=root, capture_output=True, check=False
    )
    seconds = time.perf_counter() - start
    for finding in json.loads(ran.stdout)["problems"][0]["findings"]:
        stage = f" by `{finding['found_by']}`" if "found_by" in finding else ""
        return f"{finding['verdict']}{stage}, {seconds:.1f} s"
    return "-"


def bugs(rig: Rig) -> Table:
    """The times include shrinking, and for `hunt` its instrumented builds."""
    commands = ["exhaust", "stress", "hunt"]
    yield ["Bug", *(f"`{command}`" for command in commands)]
    root, found = rig.folder / "bugs", dict.fromkeys(commands, 0)
    for bug in BUGS:
        bug.write(root)
        row = {command: outcome(root, command, bug.name) for command in commands}
        found = {command: found[command] + (row[command] != "-") for command in commands}
        yield [bug.name, *row.values()]
    yield [f"Found, of {len(BUGS)}", *map(str, found.values())]
