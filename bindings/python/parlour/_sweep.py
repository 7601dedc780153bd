from __future__ import annotations

import concurrent.futures
import contextlib
import csv
import functools
import io
import json
import os
from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _native
from ._world import ParlourError, _attempt

Record = dict[str, str | int | float | None]
Reader = Callable[[str], str | int | float]


@functools.lru_cache(maxsize=2)
def _experiment(manifest: str) -> _native.Experiment:
    return _attempt(_native.Experiment, "manifest.json", manifest.encode())


def _play(manifest: str, run: int) -> str:
    """A worker needs nothing but this package, since the manifest holds the world."""
    return _attempt(_experiment(manifest).run, run)


def _on_executor(executor: concurrent.futures.Executor, manifest: str, runs: list[int]) -> Generator[str, None, None]:
    futures = [executor.submit(_play, manifest, run) for run in runs]
    try:
        for future in concurrent.futures.as_completed(futures):
            yield future.result()
    finally:
        for future in futures:
            future.cancel()


def _on_dask(client: Any, manifest: str, runs: list[int]) -> Generator[str, None, None]:
    import distributed

    # As a task's result the manifest goes to each worker once. Scattered data could be lost with a worker.
    shared = client.submit(bytes.decode, manifest.encode(), pure=False)
    futures = client.map(_play, [shared] * len(runs), runs, pure=False)
    try:
        for _, row in distributed.as_completed(futures, with_results=True, loop=client.loop):
            yield row
    finally:
        client.cancel(futures)


def _records(table: bytes, columns: list[Reader]) -> list[Record]:
    heading, *rows = csv.reader(io.StringIO(table.decode(), newline=""))
    return [{heading[at]: columns[at](cell) if cell else None for at, cell in enumerate(row)} for row in rows]


def _level(label: str) -> str | float:
    """Only digits make a number, since a level may be a word such as `nan` or `infinity`."""
    return float(label) if label.removeprefix("-").replace(".", "", 1).isdecimal() else label


@dataclass(frozen=True)
class Results:
    """`rows` and `summary` are the two tables, and go straight into a data frame. `files` has them as CSV."""

    rows: list[Record]
    summary: list[Record]
    files: dict[str, bytes]
    repeats_exactly: bool | None
    """Whether these are the results that the sweep's manifest recorded, if it came from one."""


class Sweep:
    """A `.sweep` file, or the `manifest.json` of an earlier sweep. Its names are checked here, before anything runs."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).resolve()
        self._engine = _attempt(_native.Experiment, path, Path(path).read_bytes())
        self._outline = json.loads(self._engine.outline())

    def __len__(self) -> int:
        return int(self._outline["runs"])

    def run(
        self,
        executor: concurrent.futures.Executor | Any | None = None,
        *,
        output: str | os.PathLike[str] | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> Results:
        """Plays every run on an executor or a Dask `Client`, or else on all of this machine's cores.

        With `output`, each run is kept in that folder as it ends, and a sweep that was stopped goes on from there.
        `progress` is told how many runs are done, out of how many.
        """
        if output is not None and Path(output, "manifest.json").resolve() == self._path:
            message = f"{output} holds the results that this repeat is to check; choose another folder"
            raise ParlourError({"error": "request", "message": message})
        with contextlib.ExitStack() as stack:
            journal = None
            if output is not None:
                journal = stack.enter_context(contextlib.closing(_attempt(_native.Journal, output, self._engine)))
            rows = journal.rows() if journal else {}
            if executor is None:
                executor = stack.enter_context(concurrent.futures.ThreadPoolExecutor(os.cpu_count()))
            play = _on_dask if hasattr(executor, "scheduler_info") else _on_executor
            left = [run for run in range(len(self)) if run not in rows]
            for row in stack.enter_context(contextlib.closing(play(executor, self._engine.manifest(), left))):
                rows[json.loads(row)["run"]] = row
                if journal:
                    _attempt(journal.add, row)
                if progress:
                    progress(len(rows), len(self))
            results = self._results(list(rows.values()))
            for name, contents in results.files.items() if output is not None else ():
                path = Path(output or "", name)
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(contents)
            return results

    def _results(self, rows: list[str]) -> Results:
        files, repeats_exactly = _attempt(self._engine.finish, rows)
        axes, measures = len(self._outline["axes"]), len(self._outline["measures"])
        of_runs: list[Reader] = [int, *[_level] * axes, int, *[float] * measures, str, str]
        of_cells: list[Reader] = [*[_level] * axes, str, int, float, float, float, float]
        return Results(
            _records(files["results.csv"], of_runs), _records(files["summary.csv"], of_cells), files, repeats_exactly
        )
