#!/usr/bin/env python3
"""Builds a release beside the present code, and times the same work in each, in turns.

Usage: bench/beside.py [COMMIT], where the commit is release 0.1 unless another is named.
Each figure is the median of the present code's time over the release's.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 7
# Both programs play the release's own samples.
RUNS = [
    "village",
    "town-hall --steps 1000",
    "school --steps 5000",
    "prom --steps 3000",
    "market --cast 5000 --steps 5000",
    "uruk --steps 4800",
    "uruk --cast 1000 --steps 600",
    "uruk --cast 10000 --set rate=60 --steps 1500",
]

Times = dict[str, float]


def call(folder: os.PathLike[str], *command: object) -> str:
    return subprocess.check_output([str(part) for part in command], cwd=folder).decode()


def unpack(commit: str) -> Path:
    folder = ROOT / "target" / f"release-{commit}"
    if not folder.exists():
        folder.mkdir(parents=True)
        call(ROOT, "git", "archive", "--output", folder / "source.tar", commit)
        call(folder, "tar", "xf", "source.tar")
    return folder


def build(commit: str) -> Path:
    folder = unpack(commit)
    for each in (folder, ROOT):
        call(each, "cargo", "build", "--release", "--quiet")
    return folder


def compare(name: str, release: Path, measure: Callable[[Path], Times]) -> None:
    ratios: dict[str, list[float]] = {}
    for turn in range(ROUNDS):
        order = (release, ROOT) if turn % 2 else (ROOT, release)
        times = {side: measure(side / "target" / "release" / "parlour") for side in order}
        for key, before in times[release].items():
            ratios.setdefault(key, []).append(times[ROOT][key] / before)
    print(f"{name}: " + ", ".join(f"{key} {statistics.median(all):.2f}" for key, all in ratios.items()), flush=True)


def bench(world: Path) -> Callable[[Path], Times]:
    def measure(program: Path) -> Times:
        figures = json.loads(call(ROOT, program, "bench", world, "--json"))
        return {key: value for key, value in figures.items() if key.endswith("_ms")}

    return measure


def run(samples: Path, arguments: str) -> Callable[[Path], Times]:
    def measure(program: Path) -> Times:
        start = time.perf_counter()
        call(samples, program, "run", *arguments.split())
        return {"whole run": time.perf_counter() - start}

    return measure


def main() -> None:
    release = build(sys.argv[1] if len(sys.argv) > 1 else "a061044")
    samples = release / "crates" / "parlour" / "samples"
    worlds = [samples / "tavern", samples / "prom"]
    for characters, rules in ((18, 5000), (200, 5000), (1000, 500)):
        worlds.append(ROOT / "target" / "bench" / f"{characters}x{rules}")
        call(ROOT, sys.executable, "bench/make_world.py", worlds[-1], characters, rules)
    if corpus := os.environ.get("PARLOUR_CORPUS"):
        worlds.append(Path(corpus, "prom-week"))
    for world in worlds:
        compare(world.name, release, bench(world))
    for arguments in RUNS:
        compare(arguments, release, run(samples, arguments))


if __name__ == "__main__":
    main()
