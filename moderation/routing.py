"""Where a post goes: one pure function of an assessment and a policy."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

FULL_BONUS = timedelta(days=1)
"""How far the highest score moves a post ahead of its arrival."""

UNKNOWN_RISK = 0.5
"""A post that the model has not read is the least certain of all, and never among the fine."""


class Scores(Protocol):
    """An assessment, stored or fresh from the model."""

    @property
    def reasons(self) -> Mapping[str, float]: ...
    @property
    def disturbing(self) -> float: ...
    @property
    def unread(self) -> bool: ...


class Thresholds(Protocol):
    """A policy, stored or proposed."""

    @property
    def urgent_threshold(self) -> float: ...
    @property
    def thresholds(self) -> Mapping[str, float]: ...


@dataclass(frozen=True)
class Route:
    urgent: bool
    suggested: str
    """The slug of the likeliest reason that reached its threshold, or empty."""
    risk: float
    """How likely the post is to need more than an accept."""
    bonus: timedelta

    @property
    def certainty(self) -> float:
        return abs(2 * self.risk - 1)


def route(assessment: Scores | None, policy: Thresholds) -> Route:
    if assessment is None:
        # It could be anything, a crisis included, so it is read first.
        return Route(urgent=False, suggested="", risk=UNKNOWN_RISK, bonus=FULL_BONUS)
    urgent = assessment.disturbing >= policy.urgent_threshold
    scores = {slug: p for slug, p in assessment.reasons.items() if slug in policy.thresholds}
    reached = [slug for slug, p in scores.items() if p >= policy.thresholds[slug]]
    suggested = max(reached, key=scores.__getitem__, default="")
    # A near miss of the urgent lane counts, so that it comes early in the queue.
    risk = max([assessment.disturbing, *scores.values()])
    if assessment.unread:
        return Route(urgent, suggested, max(risk, UNKNOWN_RISK), FULL_BONUS)
    # A rare and grave reason has a low threshold, and a post that reaches it must not sink.
    return Route(urgent, suggested, risk, FULL_BONUS * (max(risk, 0.5) if suggested else risk))
