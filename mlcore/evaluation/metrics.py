"""Figures for a score against 0/1 labels, and their bootstrap intervals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def auc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a positive outscores a negative. A tie counts as half."""
    positives, negatives = _sorted_by_label(labels, scores)
    beaten = np.searchsorted(negatives, positives, side="left")
    beaten_or_tied = np.searchsorted(negatives, positives, side="right")
    return float((beaten + beaten_or_tied).mean() / (2 * len(negatives)))


def recall_at_false_alarms(labels: ArrayLike, scores: ArrayLike, rate: float) -> float:
    """The most positives that any threshold catches while flagging at most `rate` of negatives."""
    positives, negatives = _sorted_by_label(labels, scores)
    # Rounding first keeps 0.29 * 100 from becoming 28.
    allowed = int(round(rate * len(negatives), 6))
    if allowed >= len(negatives):
        return 1.0
    return float((positives > negatives[-allowed - 1]).mean())


def recall(labels: ArrayLike, scores: ArrayLike, threshold: float) -> float:
    """The share of positives at or above the threshold."""
    positives, _ = _sorted_by_label(labels, scores)
    return float((positives >= threshold).mean())


def false_alarm_rate(labels: ArrayLike, scores: ArrayLike, threshold: float) -> float:
    """The share of negatives at or above the threshold."""
    _, negatives = _sorted_by_label(labels, scores)
    return float((negatives >= threshold).mean())


def accuracy(labels: ArrayLike, scores: ArrayLike, threshold: float = 0.5) -> float:
    return float(((np.asarray(scores) >= threshold) == np.asarray(labels, dtype=bool)).mean())


def weighted_share(flags: Flags, weights: Doubles, groups: Rows) -> Interval | None:
    """With Wilson's 95% interval, for as many rows as the weights and the copies are worth.

    A bootstrap would give five right out of five no width at all. None if there are no rows.
    """
    if not len(flags):
        return None
    by_group = np.bincount(np.unique(groups, return_inverse=True)[1], weights=weights)
    share, worth = np.average(flags, weights=weights), by_group.sum() ** 2 / (by_group**2).sum()
    pull = 1.96**2 / worth
    middle, reach = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = np.clip(np.array([middle - reach, middle + reach]) / (1 + pull), 0, 1)
    return Interval(float(share), float(min(low, share)), float(max(high, share)))


def bootstrap(
    metric: Callable[[Flags, Doubles], float],
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    minus: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    level: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
) -> Interval:
    """`metric(labels, scores)` with a two-sided percentile interval.

    With `minus`, another model's scores for the same rows, it is the paired difference.
    Rows that share one of `groups`, such as copies of one text, are drawn together.
    """
    truth = np.asarray(labels, dtype=bool)
    ours = np.asarray(scores, dtype=np.float64)
    theirs = None if minus is None else np.asarray(minus, dtype=np.float64)
    everything = np.arange(len(truth))
    names, group_of = np.unique(everything if groups is None else groups, return_inverse=True)

    def measure(rows: Rows) -> float:
        value = metric(truth[rows], ours[rows])
        return value if theirs is None else value - metric(truth[rows], theirs[rows])

    value = measure(everything)
    random = np.random.default_rng(seed)
    draws: list[float] = []
    while len(draws) < resamples:
        times = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
        rows = np.repeat(everything, times[group_of])
        # A draw that lost a whole class has no AUC, so it is drawn again.
        if truth[rows].any() == truth.any() and truth[rows].all() == truth.all():
            draws.append(measure(rows))
    low, high = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2])
    return Interval(value, float(low), float(high))


def _sorted_by_label(labels: ArrayLike, scores: ArrayLike) -> tuple[Doubles, Doubles]:
    truth = np.asarray(labels, dtype=bool)
    values = np.asarray(scores, dtype=np.float64)
    if truth.all() or not truth.any():
        raise ValueError("This figure needs at least one positive and one negative label.")
    if np.isnan(values).any():
        raise ValueError("A score is not a number.")
    return np.sort(values[truth]), np.sort(values[~truth])
