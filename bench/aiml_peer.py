"""Time our AIML beside python-aiml on the ALICE set: aiml_peer.py CORPUS/aiml."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

ROUNDS = 20
PAIRS = 3


def peer(folder: str, inputs: str) -> None:
    """What `benches/aiml.rs` does, in python-aiml."""
    kernel, lines = import_module("aiml").Kernel(), Path(inputs).read_text().splitlines()
    kernel.verbose(False)
    start = time.perf_counter()
    for path in sorted(Path(folder).iterdir()):
        kernel.learn(str(path))
    load, start = time.perf_counter() - start, time.perf_counter()
    for line in lines * ROUNDS:
        kernel.respond(line, "fresh")
        kernel._deleteSession("fresh")
    reply = (time.perf_counter() - start) / (ROUNDS * len(lines))
    print(json.dumps({"load": load, "reply": reply, "categories": kernel.numCategories()}))


def measure(command: list[str]) -> dict[str, float]:
    """A program's own figures, and the peak of its resident memory."""
    with tempfile.TemporaryFile() as output:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL).pid, 0)
        if status != 0:
            sys.exit(f"{command[0]} failed")
        output.seek(0)
        figures: dict[str, float] = json.loads(output.read().splitlines()[-1])
    return figures | {"memory": usage.ru_maxrss / 1024}


def main(corpus: Path) -> None:
    build = ["cargo", "bench", "--quiet", "--no-run", "-p", "parlour", "--bench", "aiml", "--message-format", "json"]
    built = map(json.loads, subprocess.run(build, check=True, stdout=subprocess.PIPE).stdout.splitlines())
    ours = [message["executable"] for message in built if message.get("executable")][-1]
    with tempfile.NamedTemporaryFile("w") as inputs:
        for line in (corpus / "alice_pairs.jsonl").read_text().splitlines():
            print(json.loads(line)["input"], file=inputs, flush=True)
        work = [str(corpus / "alice"), inputs.name]
        runs = [(measure([ours, *work]), measure([sys.executable, __file__, *work])) for _ in range(PAIRS)]
    print(f"categories: {runs[0][0]['categories']} against {runs[0][1]['categories']}")
    for name, scale, unit in [("load", 1e3, "ms"), ("reply", 1e6, "µs"), ("memory", 1, "MB")]:
        mine, theirs = (scale * statistics.median(pair[side][name] for pair in runs) for side in (0, 1))
        ratio = statistics.median(pair[1][name] / pair[0][name] for pair in runs)
        print(f"{name}: {mine:.1f} {unit} against {theirs:.1f} {unit}, {ratio:.1f} times less")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        peer(sys.argv[1], sys.argv[2])
    else:
        main(Path(sys.argv[1]))
