"""Where a post goes: one pure function of an assessment and a policy."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

from mlcore.version import FLOORED

SCORE_BONUS = timedelta(days=1)
"""How far the highest score moves a post ahead of its arrival."""

UNKNOWN_BONUS = SCORE_BONUS
"""A post that the model has not read could be anything, so no ordinary score outranks it."""

GRAVE_BONUS = 2 * SCORE_BONUS
"""A sign of danger to a child goes before any other post that has waited less than a day."""

NEAR_URGENT = 0.5
"""The share of the urgent threshold from which a post is a near miss of the urgent lane."""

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
    @property
    def safety_reasons(self) -> Collection[str]: ...


@dataclass(frozen=True)
class Route:
    urgent: bool
    suggested: str
    """The slug of the likeliest reason that reached its threshold, a safety reason first."""
    risk: float
    """How likely the post is to need more than an accept."""
    bonus: timedelta

    @property
    def certainty(self) -> float:
        return abs(2 * self.risk - 1)


def route(assessment: Scores | None, policy: Thresholds) -> Route:
    if assessment is None:
        return Route(urgent=False, suggested="", risk=UNKNOWN_RISK, bonus=UNKNOWN_BONUS)
    urgent = assessment.disturbing >= policy.urgent_threshold
    scores = {slug: p for slug, p in assessment.reasons.items() if slug in policy.thresholds}
    reached = {slug: p for slug, p in scores.items() if p >= policy.thresholds[slug]}
    # One key rejects for the suggestion, and only a safety reason then opens a case.
    suggested = max(reached, key=lambda s: (s in policy.safety_reasons, reached[s]), default="")
    risk = max([assessment.disturbing, *scores.values()])
    if assessment.unread:
        risk = max(risk, UNKNOWN_RISK)

    grave = [p for slug, p in reached.items() if slug in FLOORED or slug in policy.safety_reasons]
    if assessment.disturbing >= NEAR_URGENT * policy.urgent_threshold:
        grave.append(assessment.disturbing)
    if grave:
        bonus = GRAVE_BONUS + SCORE_BONUS * max(grave)
    elif assessment.unread:
        bonus = UNKNOWN_BONUS
    else:
        # A rare reason has a low threshold, and a post that reaches it must not sink.
        bonus = SCORE_BONUS * (max(risk, 0.5) if suggested else risk)
    return Route(urgent, suggested, risk, bonus)
