"""The figures behind a reason's challenger, for the Models page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from mlcore.evaluation.metrics import Interval

PEOPLE = "people"


@dataclass(frozen=True)
class Point:
    """A quick head's cross-validated AUC, given this many of the labels."""

    labels: int
    auc: float


@dataclass(frozen=True)
class Candidate:
    kind: str
    auc: float | None
    """On the validation rows that all the candidates share. None if it was not tried."""
    note: str = ""


@dataclass(frozen=True)
class Agreement:
    """How often two kinds, or a kind and `PEOPLE`, flag alike at the threshold."""

    first: str
    second: str
    share: float


@dataclass(frozen=True)
class Dispute:
    """A label that a model which never saw the post is confident is wrong."""

    row: int
    """Among the run's posts."""
    positive: bool
    """What the person said."""
    probability: float


@dataclass(frozen=True)
class Insight:
    threshold: float
    precision: Interval | None
    """At the true rate, on posts that the challenger never saw. None if it flags none of them."""
    recall: Interval | None
    curve: list[Point]
    candidates: list[Candidate]
    agreement: list[Agreement]
    disputes: list[Dispute]
    augmentation: str
    """In words: what the challenger was trained with."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            stored["threshold"],
            stored["precision"] and Interval(**stored["precision"]),
            stored["recall"] and Interval(**stored["recall"]),
            [Point(**each) for each in stored["curve"]],
            [Candidate(**each) for each in stored["candidates"]],
            [Agreement(**each) for each in stored["agreement"]],
            [Dispute(**each) for each in stored["disputes"]],
            stored["augmentation"],
        )
