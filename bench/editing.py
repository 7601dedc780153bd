#!/usr/bin/env python3
"""Times how soon `parlour lsp` reports a slip, beside a whole `parlour check` of the same world.

Usage: bench/editing.py PROGRAM PROJECT, where the project is Prom Week's or Ensemble's. It is imported first.
Each slip is typed into the middle of a file, and timed from sending the edit to receiving the error.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROUNDS = 7
# The server checks everything after a pause, which must be over before anything is timed.
SETTLING = 7.0


class Server:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.faulty: set[str] = set()
        self.send("initialize", {"capabilities": {}}, id=0)

    def send(self, method: str, params: dict[str, Any], **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def edit(self, file: Path, text: str) -> None:
        self.send(
            "textDocument/didChange", {"textDocument": {"uri": file.as_uri()}, "contentChanges": [{"text": text}]}
        )

    def await_errors(self, wanted: bool) -> None:
        """Reads until some file has an error, or until none has."""
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split()[1])
            params = json.loads(self.process.stdout.read(length + 2)).get("params") or {}
            if "diagnostics" in params:
                has_errors = any(own["severity"] == 1 for own in params["diagnostics"])
                (self.faulty.add if has_errors else self.faulty.discard)(params["uri"])
                if bool(self.faulty) == wanted:
                    return


def time_check(program: str, world: Path) -> float:
    start = time.perf_counter()
    subprocess.run([program, "check", world], check=True, capture_output=True)
    return time.perf_counter() - start


def time_slip(program: str, world: Path, file: Path, pattern: str) -> None:
    text = file.read_text()
    places = [match.end() for match in re.finditer(pattern, text, re.MULTILINE)]
    server = Server(program)
    server.send("textDocument/didOpen", {"textDocument": {"uri": file.as_uri(), "text": text}})
    time.sleep(SETTLING)
    checks, times = [time_check(program, world) for _ in range(ROUNDS)], []
    for turn in range(ROUNDS):
        at = places[(2 * turn + 1) * len(places) // (2 * ROUNDS)]
        start = time.perf_counter()
        server.edit(file, f"{text[:at]}q{text[at:]}")
        server.await_errors(True)
        times.append(time.perf_counter() - start)
        server.edit(file, text)
        server.await_errors(False)
    server.process.kill()
    check, usual = statistics.median(checks), statistics.median(times)
    print(
        f"{file.name}: {1e3 * usual:.0f} ms of {1e3 * check:.0f}, which is {usual / check:.2f} (target 0.2); the slowest is {max(times) / check:.2f}"
    )


def main() -> None:
    program, project = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        world = Path(folder).resolve() / "world"
        subprocess.run([program, "import", project, "-o", world, "--skip-invalid"], check=True, capture_output=True)
        largest = max((world / "exchanges").iterdir(), key=lambda file: file.stat().st_size)
        for file in [world / "considerations.parlour", world / "triggers.parlour", largest]:
            time_slip(program, world, file, r"^ .*\bwhen (?=[a-z_]{4,}\()")
        # A slip in a declaration is an error wherever that is used, and this times the first of those to come back.
        time_slip(program, world, world / "world.parlour", r"^(score|relationship) ")


if __name__ == "__main__":
    main()
