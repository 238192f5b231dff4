"""Workspaces to measure in, and the measuring itself."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
CANDIES = REPOSITORY / "solutions/moving-candies"
JOBS = 2
BINARY = Path(os.environ.get("DISSENT", REPOSITORY / "target/release/dissent")).resolve()
COMPILERS = {
    ".c": ["gcc", "-O2"],
    ".cpp": ["g++", "-O2", "-std=gnu++20", "-pthread"],
    ".rs": ["rustc", "-O", "--edition=2021"],
}

# A heading and then rows.
Table = Iterator[Sequence[str]]
Timer = Callable[[], float]


@dataclass
class Measured:
    seconds: float
    # Of the process itself, without its children.
    peak_mib: float
    output: str

    @property
    def problem(self) -> Any:
        return json.loads(self.output)["problems"][0]


def measure(command: Sequence[str | Path], cwd: Path, watch_memory: bool = False) -> Measured:
    """Runs `command`, which must succeed."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start, peak_kib = time.perf_counter(), 0
        process = subprocess.Popen(command, cwd=cwd, stdout=output, stderr=errors)
        while watch_memory and process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak_kib = max(peak_kib, int((status.partition("VmHWM:")[2] or "0").split()[0]))
            time.sleep(0.005)
        code, seconds = process.wait(), time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if code != 0:
            sys.exit(f"{command} failed:\n{output.read()[-2000:]}\n{errors.read()[-2000:]}")
        return Measured(seconds, peak_kib / 1024, output.read())


def compiled(source: Path, root: Path) -> Path:
    program = root / "program"
    measure([*COMPILERS[source.suffix], source, "-o", program], root)
    return program


def medians(*timers: Timer, rounds: int = 5) -> list[float]:
    """The timers take turns, so that a slow spell of the machine falls on all alike."""
    turns = [[timer() for timer in timers] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


class Rig:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        os.environ["DISSENT_CACHE_DIR"] = str(folder / "cache")

    def workspace(self, spec: str | None, sources: Sequence[Path]) -> Path:
        """A workspace with the problem `p`. A source that is given twice is copied twice."""
        root = Path(tempfile.mkdtemp(dir=self.folder))
        (root / "cases/p").mkdir(parents=True)
        (root / "solutions/p").mkdir(parents=True)
        if spec:
            (root / "cases/p/input.spec").write_text(spec)
        for index, source in enumerate(sources):
            shutil.copy(source, root / f"solutions/p/v{index}{source.suffix}")
        return root

    def dissent(self, root: Path, *arguments: str, watch_memory: bool = False) -> Measured:
        command: list[str | Path] = [BINARY, *arguments, f"-j{JOBS}", "--strict", "--format=json"]
        return measure(command, root, watch_memory)

    def python_with(self, *packages: str) -> Path:
        """The interpreter of a virtual environment that has these packages from PyPI."""
        environment = REPOSITORY / "target" / f"bench-{packages[0]}"
        if not (environment / "ready").exists():
            measure([sys.executable, "-m", "venv", environment], self.folder)
            measure([environment / "bin/pip", "install", *packages], self.folder)
            (environment / "ready").touch()
        return environment / "bin/python"
