"""Lays out the learning curve in percentages, so it fits any width without shrinking its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import floor, log

from mlcore.learning.insight import Point

LEFT, RIGHT, TOP, BOTTOM = 6.0, 92.0, 10.0, 86.0
CLOSEST = 16.0
"""Figures that are nearer than this would run into each other on a phone."""
GUESSING = 0.5
NEAR_GUESSING = 0.6
LEVEL = 0.01
"""A last step of less than this is too small to call a rise."""


@dataclass(frozen=True)
class Mark:
    point: Point
    x: float
    y: float
    has_figures: bool


@dataclass(frozen=True)
class Curve:
    marks: list[Mark]
    rules: list[tuple[float, float]]
    """Each grid line's value and height."""

    @property
    def segments(self) -> list[tuple[Mark, Mark]]:
        return list(pairwise(self.marks))

    @property
    def outlook(self) -> str:
        """Whether more decisions would help."""
        before, last = (mark.point.auc for mark in self.marks[-2:])
        if last < NEAR_GUESSING:
            return "Too early to tell: it is still close to guessing."
        if last - before >= LEVEL:
            return "Probably: the curve is still rising."
        return "Only slowly: the curve has levelled off."


def lay_out(points: Sequence[Point]) -> Curve | None:
    """Labels go along a scale of doublings, as their worth does. One point is no curve."""
    ordered = sorted({point.labels: point for point in points}.values(), key=lambda p: p.labels)
    if len(ordered) < 2:
        return None
    fewest, most = ordered[0].labels, ordered[-1].labels
    # The axis reaches down to guessing, so that a wobble of one point does not look like a cliff.
    low = min(GUESSING, floor(4 * min(point.auc for point in ordered)) / 4)

    def height(auc: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (auc - low) / (1 - low), 2)

    marks, taken = [], 100 + CLOSEST
    for point in reversed(ordered):
        x = round(LEFT + (RIGHT - LEFT) * log(point.labels / fewest) / log(most / fewest), 2)
        if has_figures := taken - x >= CLOSEST:
            taken = x
        marks.append(Mark(point, x, height(point.auc), has_figures))
    rules = [(quarter / 4, height(quarter / 4)) for quarter in range(round(4 * low), 5)]
    return Curve(marks[::-1], rules)
