"""Works out an `Insight` from a contest."""

from itertools import combinations

import numpy as np

from mlcore.evaluation.calibration import logit
from mlcore.evaluation.metrics import Doubles, weighted_share
from mlcore.evaluation.splits import assign_folds
from mlcore.learning.choice import Entrant
from mlcore.learning.contest import Contest
from mlcore.learning.insight import PEOPLE, Agreement, Candidate, Dispute, Insight, Point
from mlcore.learning.labels import Labels
from mlcore.learning.plan import CHOICES

MOST_DISPUTES = 200
"""Far more than a page shows, since those that a person has confirmed come back every time."""
SURE = 0.8
_SURPRISE = 1.25
"""Log-odds beyond the reason's rate: where it is rare, a low probability alone says nothing."""
_FEWEST_ON_CURVE = 3
_MANY_LABELS = 2_000
"""From here the curve's points are a quarter apart instead of a half, to keep a run short."""


def study(
    contest: Contest, winner: Entrant, judged: Labels, probabilities: Doubles, threshold: float
) -> Insight:
    """`probabilities` are what the gate saw of the challenger, for the `judged` labels."""
    flagged, stands_for = probabilities >= threshold, 1 / judged.chance
    real = judged.positive
    curve = _curve(contest)
    held_out = contest.held_out | {winner.kind: winner.held_out}
    recipes = {str(r) for kind in winner.members if (r := contest.setup(kind).recipe).copies}
    return Insight(
        threshold,
        weighted_share(real[flagged], stands_for[flagged], judged.groups[flagged]),
        weighted_share(flagged[real], stands_for[real], judged.groups[real]),
        curve,
        _candidates(contest, winner, held_out),
        _agreement(contest, held_out, threshold),
        _disputes(contest, winner),
        ". ".join(sorted(recipes)) or "None",
    )


def _curve(contest: Contest) -> list[Point]:
    lesson, labels = contest.lesson, contest.lesson.labels
    points = [Point(len(labels), lesson.auc(contest.cross_validated("quick")))]
    parts = step = 4 if len(labels) > _MANY_LABELS else 2
    while min(labels.positives, labels.negatives) >= _FEWEST_ON_CURVE * parts:
        # Another seed than the folds', or the rows kept would crowd into the same folds.
        kept = assign_folds(labels.positive, labels.groups, folds=parts, seed=lesson.seed + 1) == 0
        held_out = lesson.cross_validate("quick", contest.setup("quick"), kept)
        points.append(Point(int(kept.sum()), lesson.auc(held_out)))
        parts *= step
    return points[::-1]


def _candidates(contest: Contest, winner: Entrant, held_out: dict[str, Doubles]) -> list[Candidate]:
    elsewhere = np.isnan(np.sum(list(held_out.values()), axis=0))
    made_of = " + ".join(CHOICES[part.kind] for part in winner.parts)
    notes = {winner.kind: f"Chosen: {made_of}." if made_of else "Chosen."}
    tried = [
        Candidate(kind, contest.lesson.auc(np.where(elsewhere, np.nan, own)), notes.get(kind, ""))
        for kind, own in held_out.items()
    ]
    untried = [Candidate(kind, None, why) for kind, why in contest.passed_over.items()]
    return sorted([*tried, *untried], key=lambda candidate: list(CHOICES).index(candidate.kind))


def _agreement(contest: Contest, held_out: dict[str, Doubles], threshold: float) -> list[Agreement]:
    lesson = contest.lesson
    shared = ~np.isnan(np.sum(list(held_out.values()), axis=0))
    rows = lesson.firm.where(shared)
    flags = {
        kind: lesson.calibrate(held_out[kind]).probability(held_out[kind][shared]) >= threshold
        for kind in CHOICES
        if kind in held_out
    } | {PEOPLE: rows.positive}
    return [
        Agreement(a, b, float(np.average(flags[a] == flags[b], weights=1 / rows.chance)))
        for a, b in combinations(flags, 2)
    ]


def _disputes(contest: Contest, winner: Entrant) -> list[Dispute]:
    """Only `learn` rows: mending `check` rows where a model disagrees would flatter it."""
    lesson, firm = contest.lesson, contest.lesson.firm
    own, quick = (
        lesson.calibrate(held_out).probability(held_out)
        for held_out in (winner.held_out, contest.cross_validated("quick"))
    )
    probabilities = np.where(np.isnan(own), quick, own)
    rate = np.average(firm.positive, weights=1 / firm.chance, keepdims=True)
    against = np.where(firm.positive, -1, 1) * (logit(probabilities) - logit(rate))
    sure = np.where(firm.positive, 1 - probabilities, probabilities) >= SURE
    by_group: dict[int, Dispute] = {}
    for i in sorted(np.flatnonzero(sure & (against >= _SURPRISE)), key=lambda i: -against[i]):
        dispute = Dispute(int(firm.rows[i]), bool(firm.positive[i]), float(probabilities[i]))
        by_group.setdefault(firm.groups[i], dispute)
    return list(by_group.values())[:MOST_DISPUTES]
