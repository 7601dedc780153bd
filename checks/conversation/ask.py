"""Types each line of the files beside this one to its character, and prints the replies for someone to judge.

Usage: ask.py PROGRAM
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def transcript(program: str, talk: dict[str, Any]) -> None:
    arguments = [talk["world"], "--seed", str(talk["seed"]), "--steps", str(talk["steps"]), "--with", talk["with"]]
    typed = "".join(line["text"] + "\n" for line in talk["lines"])
    chat = subprocess.run(
        [program, "chat", *arguments, "--json"], input=typed, cwd=FOLDER, capture_output=True, text=True, check=True
    )
    print(f"\n## {' '.join(arguments)}")
    for line, answer in zip(talk["lines"], chat.stdout.splitlines(), strict=True):
        print(f"> {line['text']}\n  reply:    {json.loads(answer)['reply']}\n  expected: {line['expect']}")


if __name__ == "__main__":
    for path in sorted(FOLDER.glob("*.json")):
        for talk in json.loads(path.read_text(encoding="utf-8")):
            transcript(str(Path(sys.argv[1]).resolve()), talk)
