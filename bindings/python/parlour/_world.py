from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from . import _native
from ._calls import Calls, Event, Migration, Problem
from ._chart import Chart

T = TypeVar("T")
Source = str | os.PathLike[str] | Mapping[str, str | bytes]
Settings = tuple[int, int, bool, str, str, str, int]


class ParlourError(Exception):
    """The world refused. `kind` is `invalid`, `request`, `save`, `replay`, `fault` or `panic`.

    Faulty source has `problems`.
    """

    def __init__(self, refusal: dict[str, Any]) -> None:
        super().__init__(refusal)
        detail = refusal.get("detail")
        self.kind: str = refusal["error"]
        self.problems = [
            Problem.from_json(own)
            for own in (detail if isinstance(detail, list) else [detail])
            if isinstance(own, dict)
        ]

    def __str__(self) -> str:
        return str(self.args[0]["message"])


class Brief(NamedTuple):
    """An event without its words. The actor and the target are handles."""

    id: int
    step: int
    kind: str
    name: str | None
    actor: int | None
    target: int | None
    accepted: bool | None


def _attempt(work: Callable[..., T], *arguments: object) -> T:
    try:
        return work(*arguments)
    except _native.Refusal as refusal:
        raise ParlourError(json.loads(refusal.args[0])) from None


def _files(source: Source) -> dict[str, bytes]:
    if isinstance(source, Mapping):
        return {name: text.encode() if isinstance(text, str) else text for name, text in source.items()}
    if isinstance(source, str) and not os.path.exists(source) and not os.path.dirname(source):
        return _attempt(_native.sample, source)
    return _attempt(_native.folder, source)


class World(Calls):
    """A running world. `source` is a folder, a sample's name, or files by name. With `save`, it goes on from there."""

    def __init__(
        self,
        source: Source,
        *,
        seed: int = 1,
        cast: int | None = None,
        without: Iterable[str] = (),
        set: Mapping[str, object] | None = None,
        locale: str | None = None,
        skip_invalid: bool = False,
        threads: int = 1,
        save: bytes | None = None,
    ) -> None:
        layers = without if isinstance(without, str) else ",".join(without)
        parameters = "\n".join(f"{name}={value}" for name, value in (set or {}).items())
        self.__setstate__(
            (_files(source), (seed, cast or 0, skip_invalid, locale or "", layers, parameters, threads), save)
        )

    def __getstate__(self) -> tuple[dict[str, bytes], Settings, bytes]:
        return self._files, self._settings, self.save()

    def __setstate__(self, state: tuple[dict[str, bytes], Settings, bytes | None]) -> None:
        self._files, self._settings, _ = state
        self._engine = _attempt(_native.Engine, *state)

    def _call(self, key: str, tag: str, fields: dict[str, Any]) -> Any:
        return self.request({key: tag} | {name: value for name, value in fields.items() if value is not None})

    def request(self, request: Mapping[str, Any]) -> Any:
        """Any command or query, as plain JSON."""
        try:
            text = json.dumps(request, allow_nan=False, default=list)
        except ValueError as error:
            raise ParlourError({"error": "request", "message": "a number cannot be NaN or infinite"}) from error
        answer = json.loads(_attempt(self._engine.request, text))
        if "error" in answer:
            raise ParlourError(answer)
        return answer["ok"]

    def run(self, steps: int) -> list[Event]:
        """Plays some steps, and gives all their events."""
        return [event for _ in range(steps) for event in self.step()]

    def advance(self, steps: int) -> None:
        """Plays some steps at the engine's own speed, and gives no events."""
        _attempt(self._engine.advance, steps)

    def call_from_script(self, function: str, *arguments: object) -> Any:
        """One of the functions that dialogue scripts have. One that acts gives its events, as plain JSON."""
        return json.loads(_attempt(self._engine.call_from_script, function, [str(each) for each in arguments]))

    def tick(self) -> list[Brief]:
        """Plays a step, and gives the events that the game has subscribed to, with no words and no JSON."""
        return [Brief(*row) for row in _attempt(self._engine.tick)]

    def read_fact(self, fact: int, first: int, second: int | None = None) -> float:
        """A fact of one person, or between two, by handles. True is 1, false is 0, and unset is NaN."""
        return _attempt(self._engine.read_fact, fact, first, second or 0)

    def prepare(self, conditions: str) -> int:
        """Reads some conditions once, such as `liking(x, y) > 0.3`. Prepare them again after a reload."""
        return _attempt(self._engine.prepare, conditions)

    def test(self, prepared: int, x: int = 0, y: int = 0, z: int = 0) -> bool:
        """Whether prepared conditions hold. Give a handle for each of `x`, `y` and `z` that they have."""
        return _attempt(self._engine.test, prepared, (x, y, z))

    def move_people(self, people: Sequence[int], coordinates: Sequence[Sequence[float]]) -> None:
        """Says where some people are: a handle, and an x and a y, for each."""
        _attempt(self._engine.move_people, people, coordinates)

    def positions(self) -> list[tuple[int, int]]:
        """Everyone's cell, in the order of `characters`."""
        return _attempt(self._engine.positions)

    def save(self) -> bytes:
        """The game as bytes, which open in any language."""
        return _attempt(self._engine.save)

    def fork(self) -> World:
        """A copy that goes its own way."""
        fork = World.__new__(World)
        fork._files, fork._settings, fork._engine = self._files, self._settings, _attempt(self._engine.fork)
        return fork

    def reload(self, source: Source) -> None:
        """Goes on with edited source. If that has errors, the world is as it was."""
        files = _files(source)
        _attempt(self._engine.reload, files)
        self._files = files

    def problems(self) -> list[Problem]:
        """The source's warnings."""
        return [Problem.from_json(own) for own in json.loads(_attempt(self._engine.notes))["problems"]]

    def migration(self) -> Migration | None:
        """What had to change when a save was last opened, or the source reloaded."""
        migration = json.loads(_attempt(self._engine.notes))["migration"]
        return Migration.from_json(migration) if migration else None

    def chart(self, *facts: str) -> Chart:
        """The history of some facts, such as `liking(Wren, Jory)`. A notebook shows it."""
        return Chart.of([self.why_fact(fact) for fact in facts], self.now())
