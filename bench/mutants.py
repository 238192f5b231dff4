"""`harden` on a C++ solution of 60 lines with 50 cases, from an empty cache."""

import json
import random
import shutil
import subprocess
import time
from pathlib import Path

from rig import BINARY, JOBS, Rig, Table, measure

SOURCE = Path(__file__).with_name("paths.cpp")
SPEC = "n m : 2..100000, 1..200000\n(u v w)[m] : 1..n, 1..n, 1..1000000000\n"


def graph(chance: random.Random, n: int) -> str:
    edges = [[chance.randint(1, most) for most in (n, n, 10**9)] for _ in range(2 * n)]
    return f"{n} {len(edges)}\n" + "".join(f"{u} {v} {w}\n" for u, v, w in edges)


def workspace(rig: Rig) -> Path:
    """Forty-five cases of up to 1,000 vertices, and five of the full size."""
    root, chance = rig.workspace(SPEC, [SOURCE]), random.Random(1)
    sizes = [2 + number * number // 2 for number in range(45)] + [100_000] * 5
    for number, n in enumerate(sizes):
        (root / f"cases/p/{number}.in").write_text(graph(chance, n))
    return root


def harden(rig: Rig) -> Table:
    root = workspace(rig)
    shutil.rmtree(rig.folder / "cache", ignore_errors=True)
    command = [str(BINARY), "harden", f"-j{JOBS}", "--format=json"]
    start = time.perf_counter()
    ran = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    ours = time.perf_counter() - start
    count = len(json.loads(ran.stdout)["problems"][0]["mutants"])
    peer = measure(["g++", "-O2", "-std=gnu++20", SOURCE], root).seconds * count / JOBS
    yield "Mutants", "`harden`, s", "Only `g++ -O2` on each, s", "Ratio"
    yield str(count), f"{ours:.0f}", f"{peer:.0f}", f"{peer / ours:.1f}"
