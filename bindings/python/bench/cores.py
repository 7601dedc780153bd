"""How much faster a sweep is on two cores than on one: from the command line, on processes, and on Dask.

Usage: cores.py PARLOUR, in a Python that has the package and its `dask` extra.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from distributed import Client, LocalCluster
from parlour import Sweep

SOURCE = "world village\nrun 2 days\nruns 12\nmeasure blows = times strike\n"
ROUNDS = 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def on_threads(path: Path, cores: int) -> float:
    with tempfile.TemporaryDirectory() as output:
        command = [sys.argv[1], "sweep", str(path), "-o", output, "--threads", str(cores)]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def on_processes(path: Path, cores: int) -> float:
    with ProcessPoolExecutor(cores) as pool:
        return seconds(lambda: Sweep(path).run(pool))


def on_dask(path: Path, cores: int) -> float:
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=cores, **settings) as cluster, Client(cluster) as client:
        return seconds(lambda: Sweep(path).run(client))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sweep = Path(folder, "village.sweep")
        sweep.write_text(SOURCE)
        for way in [on_threads, on_processes, on_dask]:
            ratios = [way(sweep, 1) / way(sweep, 2) for _ in range(ROUNDS)]
            print(f"{way.__name__}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
