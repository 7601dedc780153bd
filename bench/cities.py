#!/usr/bin/env python3
"""Times towns and cities beside release 0.1, and checks that as much happens in them.

Usage: bench/cities.py [PART...], where the parts are needs, day, growth, threads, town and village.
Both sides run crates/parlour/benches/workload.rs, each on its own release's samples, with every event put into words.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from beside import ROOT, call, unpack

ROUNDS = 3
DOINGS = ["exchanges", "tellings", "activities", "journeys"]
NEEDS_TOWN = f"world={ROOT / 'bench' / 'needs-town.parlour'} cast=5000 steps=720"
CITY = "world=uruk rate=60"
# In steps, at 60 to a second. The day starts at 6:00.
HOUR = 3000

Figures = dict[str, Any]


def program_of(folder: os.PathLike[str], *target: str) -> str:
    lines = call(folder, "cargo", "build", "--release", "--quiet", "--message-format=json", "-p", "parlour", *target)
    built = (json.loads(line) for line in lines.splitlines())
    return str(next(each["executable"] for each in built if each.get("target", {}).get("name") == "workload"))


def build() -> tuple[str, str]:
    release = unpack("a061044")
    examples = release / "crates" / "parlour" / "examples"
    examples.mkdir(exist_ok=True)
    shutil.copy(ROOT / "crates" / "parlour" / "benches" / "workload.rs", examples)
    return program_of(release, "--example", "workload"), program_of(ROOT, "--bench", "workload")


def run(program: str, arguments: str) -> Figures:
    with subprocess.Popen([program, *arguments.split()], stdout=subprocess.PIPE) as process:
        assert process.stdout
        figures: Figures = json.load(process.stdout)
        figures["megabytes"] = os.wait4(process.pid, 0)[2].ru_maxrss / 1e3
    return figures


def in_turns(*cases: tuple[str, str]) -> list[Figures]:
    """Of each case, the run that took the median time."""
    rounds = [[run(*case) for case in cases] for _ in range(ROUNDS)]
    return [sorted(runs, key=lambda each: each["seconds"])[ROUNDS // 2] for runs in zip(*rounds, strict=True)]


def show_doings(before: Figures, now: Figures, days: float) -> None:
    for name in DOINGS:
        old, new = (side[name] / side["people"] / days for side in (before, now))
        print(f"  {name} for each person and day: {new:.2f}, and {old:.2f} in 0.1")


def needs(old: str, new: str) -> None:
    before, now, hosted = in_turns((old, NEEDS_TOWN), (new, NEEDS_TOWN), (new, f"{NEEDS_TOWN} space=host"))
    print(f"needs-town: {before['seconds'] / now['seconds']:.1f} times as fast (target 15), in {now['seconds']:.2f} s")
    show_doings(before, now, 0.5)
    print(f"in the host's space: {before['seconds'] / hosted['seconds']:.1f} times as fast (target 60)")
    show_doings(before, hosted, 0.5)


def day(old: str, new: str) -> None:
    before, now = (run(program, f"{CITY} cast=10000 steps={24 * HOUR}") for program in (old, new))
    for name, side in (("0.1", before), ("now", now)):
        times = side["times"]
        whole, first = (len(part) / 60 / sum(part) for part in (times, times[: HOUR // 2]))
        median = statistics.median(times[HOUR : 15 * HOUR])
        print(f"10,000, {name}: {whole:.1f} times real time, and {first:.1f} in the first half hour (target 20)")
        print(
            f"  the daytime median is {1e3 * median:.2f} ms, and the longest {max(times) / median:.1f} of it (target 3)"
        )
    show_doings(before, now, 1)


def growth(old: str, new: str) -> None:
    stretch = f"warm={HOUR} steps={HOUR // 3}"
    small, large, before = (
        run(program, f"{CITY} cast={cast} {stretch}") for program, cast in ((new, 10**4), (new, 10**5), (old, 10**5))
    )
    speed, earlier = (HOUR / 3 / 60 / side["seconds"] for side in (large, before))
    print(f"100,000 from 7:00 to 7:20: {speed:.2f} times real time (target 1), and {earlier:.2f} in 0.1")
    print(f"  {large['seconds'] / small['seconds']:.1f} times the cost of 10,000 (target 12)")


def threads(_: str, new: str) -> None:
    for rate in (60, 4):
        city = f"world=uruk cast=10000 rate={rate} warm={HOUR * rate // 60} steps={HOUR * rate // 180}"
        one, two = in_turns((new, f"{city} threads=1"), (new, f"{city} threads=2"))
        assert one["hash"] == two["hash"]
        print(f"two threads, {rate} steps a second: {one['seconds'] / two['seconds']:.2f} times as fast (target 1.6)")


def town(old: str, new: str) -> None:
    before, now = (run(program, "world=uruk steps=48000") for program in (old, new))
    for name, side in (("0.1", before), ("now", now)):
        print(f"300 for ten days, {name}: {side['megabytes']:.0f} MB at peak, a save of {side['save'] / 1e6:.1f} MB")
    show_doings(before, now, 10)


def village(old: str, new: str) -> None:
    before, now = in_turns((old, "world=village steps=480"), (new, "world=village steps=480"))
    print(
        f"a day of village: {now['seconds'] / before['seconds']:.1f} times as long (target 1), {now['seconds']:.2f} s"
    )
    show_doings(before, now, 1)


def main() -> None:
    parts: list[Callable[[str, str], None]] = [needs, day, growth, threads, town, village]
    old, new = build()
    for part in parts:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part(old, new)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
