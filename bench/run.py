#!/usr/bin/env python3
"""Time Parlour beside the yardstick and DuckDB. Exit with 1 if their results differ.

Usage: bench/run.py, in a Python that has DuckDB
With PARLOUR_CORPUS set, Prom Week is timed too.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
PARLOUR = ROOT / "target" / "release" / "parlour"
# Characters and rules, and how many times to alternate the two programs. A shared machine's speed drifts.
SIZES = [(18, 5000, 11), (200, 5000, 5), (1000, 500, 3)]
# The most that each measure should be, as a share of the yardstick's time.
TARGETS = {"volitions_ms": 0.25, "turn_ms": 0.1}
MEASURES = ["volitions_ms", "turn_ms", "step_ms", "load_ms"]

Times = dict[str, float]


def call(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(*command: object) -> Times:
    times: Times = json.loads(call(*command))
    return times


def row(name: str, runs: list[Times], *more: float) -> None:
    figures = [median(run[key] for run in runs) for key in MEASURES] + list(more)
    print(f"| {name} | " + " | ".join(f"{figure:.3g}" for figure in figures) + " |", flush=True)


def beside_yardstick(characters: int, rules: int, rounds: int) -> Times:
    world = WORK / f"{characters}x{rules}"
    call(sys.executable, "bench/make_world.py", world, characters, rules)
    pairs = [
        (measure(PARLOUR, "bench", world, "--json"), measure(WORK / "yardstick", world / "yardstick.txt"))
        for _ in range(rounds)
    ]
    general = measure(sys.executable, "bench/duckdb_peer.py", world / "yardstick.txt")
    if any(own["sum_of_squares"] != general["sum_of_squares"] for pair in pairs for own in pair):
        sys.exit(f"{world}: the three do not give the same volitions")
    ratios = {key: median(ours[key] / theirs["volitions_ms"] for ours, theirs in pairs) for key in TARGETS}
    yardstick = median(theirs["volitions_ms"] for _, theirs in pairs)
    row(f"{characters} x {rules}", [ours for ours, _ in pairs], yardstick, general["volitions_ms"], *ratios.values())
    return ratios


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    call("cargo", "build", "--release", "--quiet")
    call("rustc", "--edition", "2024", "-O", "-C", "target-cpu=native", "bench/yardstick.rs", "-o", WORK / "yardstick")
    print("| world | " + " | ".join(MEASURES) + " | yardstick | DuckDB | volitions ratio | turn ratio |")
    ratios = [beside_yardstick(*size) for size in SIZES]
    worlds = {"tavern": "tavern", "prom": "prom"}
    if corpus := os.environ.get("PARLOUR_CORPUS"):
        worlds["Prom Week"] = f"{corpus}/prom-week"
    for name, world in worlds.items():
        row(name, [measure(PARLOUR, "bench", world, "--json") for _ in range(3)])
    for (characters, rules, _), found in zip(SIZES, ratios, strict=True):
        for key in (key for key, most in TARGETS.items() if found[key] > most):
            print(f"missed at {characters} x {rules}: {key} is {found[key]:.2f} of the yardstick, not {TARGETS[key]}")


if __name__ == "__main__":
    main()
