"""console.py COMMAND…   Types at the program in a terminal. Under Wine, that is a Windows console."""

import os
import pty
import re
import select
import sys
import termios
import time

ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07]*\x07")
PATIENCE_SECONDS = 120
is_windows = sys.argv[-1].endswith(".exe")


def converse(arguments: list[str], turns: list[tuple[str, str]]) -> str:
    """Waits for each turn's words and types its answer. Gives all that the screen was sent."""
    child, terminal = pty.fork()
    if child == 0:
        os.environ.pop("NO_COLOR", None)
        os.environ["TERM"] = "xterm"
        # Otherwise the terminal keeps Ctrl-Z for itself.
        settings = termios.tcgetattr(0)
        settings[6][termios.VSUSP] = b"\0"
        termios.tcsetattr(0, termios.TCSANOW, settings)
        os.execvp(sys.argv[1], sys.argv[1:] + arguments)
    termios.tcsetwinsize(terminal, (50, 120))
    sent, deadline = b"", time.monotonic() + PATIENCE_SECONDS
    for awaited, answer in turns:
        start = len(sent)
        # A console may move the cursor where the program wrote spaces.
        while awaited.replace(" ", "") not in re.sub(r"\s", "", ESCAPES.sub("", sent[start:].decode(errors="replace"))):
            assert time.monotonic() < deadline, f"{awaited!r} never came, in {sent!r}"
            if select.select([terminal], [], [], 1)[0]:
                sent += os.read(terminal, 65536)
        # Wine takes the keyboard only once the program is reading, which is a moment after its prompt.
        while answer and termios.tcgetattr(terminal)[3] & termios.ICANON and is_windows:
            assert time.monotonic() < deadline, "the program never read"
            time.sleep(0.1)
        os.write(terminal, answer.encode())
    while (ended := os.waitpid(child, os.WNOHANG)) == (0, 0):
        assert time.monotonic() < deadline, "the program never ended"
        time.sleep(0.1)
    assert ended[1] == 0
    return sent.decode(errors="replace")


with open("console.parlour", "w", encoding="utf-8", newline="\r\n") as world:
    world.write('character Zoë\ncharacter Åsa\nexchange greet(x, y)\n  x prefers +1\n  accepted\n    x: "Ça va ?"\n')

screen = converse(["run", "console.parlour", "--steps", "1"], [("Ça va ?", "")])
assert re.search(r"\x1b\[[0-9;]*[1-9][0-9;]*m", screen), "there is no colour"
converse(["play", "console.parlour", "--as", "Zoë"], [(">", "greet Åsa\r"), ("Ça va ?", "quit\r")])
ending = ("Ctrl-Z", "\x1a\r") if is_windows else ("Ctrl-D", "\x04")
converse(["chat", "console.parlour", "--with", "Åsa"], [(ending[0], "Who are you?\r"), ("Åsa", ending[1])])
