from __future__ import annotations

from dataclasses import dataclass
from html import escape

from ._calls import FactStory

# A colour and a dash for each line, so that colour is not all that tells them apart.
_STYLES = [("#2a7f9e", "none"), ("#c8601f", "6 3"), ("#5a8f3c", "2 3"), ("#9a5fb0", "10 3 2 3")]
_LEFT, _RIGHT, _TOP, _BOTTOM = 55, 585, 15, 215


def _history(story: FactStory, now: int) -> list[tuple[int, float]]:
    events = sorted(story.because, key=lambda event: event.id)
    moves = [(max(event.step, 0), own) for event in events for own in event.changes if own.fact == story.fact]
    start = moves[0][1].before if moves else story.value
    points = [(0, start), *((step, own.after) for step, own in moves), (now, story.value)]
    return [(step, float(value or 0)) for step, value in points]


@dataclass
class Chart:
    """For each fact, the steps at which an event changed it, with the value then."""

    series: dict[str, list[tuple[int, float]]]

    @classmethod
    def of(cls, stories: list[FactStory], now: int) -> Chart:
        return cls({story.fact: _history(story, now) for story in stories})

    def svg(self) -> str:
        points = [point for line in self.series.values() for point in line] or [(0, 0.0)]
        last, low, high = max(own[0] for own in points), min(own[1] for own in points), max(own[1] for own in points)

        def x(step: int) -> float:
            return round(_LEFT + (_RIGHT - _LEFT) * step / (last or 1), 1)

        def y(value: float) -> float:
            return round(_BOTTOM - (_BOTTOM - _TOP) * (value - low) / (high - low or 1), 1)

        shapes = [
            f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="#8888"/>',
            f'<text x="{_LEFT}" y="{_BOTTOM + 16}">step 0</text>',
            f'<text x="{_RIGHT}" y="{_BOTTOM + 16}" text-anchor="end">{last}</text>',
            *(f'<text x="{_LEFT - 6}" y="{y(own) + 4}" text-anchor="end">{own:g}</text>' for own in (low, high)),
        ]
        for index, (fact, line) in enumerate(self.series.items()):
            (colour, dash), key = _STYLES[index % len(_STYLES)], _BOTTOM + 34 + 18 * index
            path = f"M{_LEFT} {key}h30M{_LEFT} {y(line[0][1])}" + "".join(f"H{x(at)}V{y(own)}" for at, own in line)
            shapes.append(
                f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dash}"/>'
            )
            shapes.append(f'<text x="{_LEFT + 38}" y="{key + 4}">{escape(fact)}</text>')
        size = f'width="600" height="{_BOTTOM + 30 + 18 * len(self.series)}"'
        style = 'fill="currentColor" font-family="sans-serif" font-size="12"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{"".join(shapes)}</svg>'

    def _repr_svg_(self) -> str:
        return self.svg()
