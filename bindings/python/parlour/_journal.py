"""The runs that a sweep has finished, a line each. `parlour sweep` keeps the same file, so either can go on from it."""

from __future__ import annotations

import contextlib
import json
import sys
from pathlib import Path
from typing import BinaryIO

from ._world import ParlourError

NAME = "runs.jsonl"


def refusal(folder: Path, cause: str) -> ParlourError:
    return ParlourError({"error": "request", "message": f"{folder} {cause}; choose another folder"})


def _lock(file: BinaryIO, folder: Path, files: contextlib.ExitStack) -> None:
    if sys.platform == "win32":
        return
    import fcntl

    try:
        # This lock, unlike `lockf`, is the one that the command line takes.
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # A forked worker shares it, and would keep it past this file's closing.
        files.callback(fcntl.flock, file, fcntl.LOCK_UN)
    except BlockingIOError:
        raise refusal(folder, "is being written by another sweep") from None
    except OSError:
        pass  # A file system that has no locks is no reason to refuse.


def open_journal(folder: Path, fingerprint: str, files: contextlib.ExitStack) -> tuple[BinaryIO, dict[int, str]]:
    """The file to append to, and the rows that it has, by run."""
    if not (folder / NAME).exists() and folder.is_dir() and any(folder.iterdir()):
        raise refusal(folder, "has other files in it, which could be lost")
    folder.mkdir(parents=True, exist_ok=True)
    file = files.enter_context((folder / NAME).open("a+b", buffering=0))
    _lock(file, folder, files)
    file.seek(0)
    heading, contents = b'{"sweep":"%s"}\n' % fingerprint.encode(), file.read()
    if not contents.startswith(heading) and not heading.startswith(contents):
        raise refusal(folder, "holds the results of another sweep, or of this one before it or its world changed")
    # A kill can cut the last line short. That run is played again, as is that of any damaged line.
    whole = contents[: contents.rfind(b"\n") + 1]
    file.truncate(len(whole))
    file.write(b"" if whole else heading)
    rows = {}
    for line in whole.splitlines()[1:]:
        with contextlib.suppress(ValueError, KeyError, TypeError):
            rows[int(json.loads(line)["run"])] = line.decode()
    return file, rows
