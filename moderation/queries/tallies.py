"""How many labels each reason has, and whether enough have come since the last run."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count

from mlcore.evaluation.gate import ENOUGH_TO_CHECK
from mlcore.learning.labels import FEWEST, Labels
from mlcore.learning.report import what_is_missing
from moderation.models import Case, Decision, LabelFix, TrainingRun
from moderation.queries.labels import LabelSet, current_labels

COUNTED_LIVE = 2000
"""With more decisions or cases than this, a page shows the last run's count and stays quick."""
GROWTH = 0.1
"""New labels that are fewer than this share of the old ones would hardly move a model."""
ONE_CHECKED_IN = 5


@dataclass(frozen=True)
class Tally:
    positives: int
    negatives: int
    missing: str
    """Empty once there are enough to learn from."""
    positives_to_check: int
    """About how many more it takes until the gate can test on posts that were set aside."""
    negatives_to_check: int

    @classmethod
    def of(cls, labels: Labels) -> "Tally":
        check = labels.to_check
        return cls(
            labels.positives,
            labels.negatives,
            "" if labels.enough_to_learn else what_is_missing(labels),
            max(0, ENOUGH_TO_CHECK - check.positives) * ONE_CHECKED_IN,
            max(0, ENOUGH_TO_CHECK - check.negatives) * ONE_CHECKED_IN,
        )


@dataclass(frozen=True)
class Tallies:
    by_slug: dict[str, Tally]
    """Lacks a reason that no run has counted yet."""
    counted_at: datetime | None = None
    """None if they are of this moment."""

    @classmethod
    def of(cls, labels: LabelSet) -> "Tallies":
        return cls({slug: Tally.of(its_labels) for slug, its_labels in labels.by_slug.items()})


def label_tallies() -> Tallies:
    if any(rows.all()[COUNTED_LIVE:].exists() for rows in (Decision.objects, Case.objects)):
        return _last_counted()
    return Tallies.of(current_labels())


def enough_is_new(since: datetime, fewest: int) -> bool:
    """Whether `fewest` labels have come, and have grown all of them or one reason's by a tenth.

    Every new version scores the whole queue again, so an old install must not make one too often.
    """
    decisions = Decision.objects.filter(decided_at__gt=since, revision__item__is_example=False)
    decisions = decisions.exclude(origin=Decision.Origin.AUTOMATIC)
    outcomes = Case.objects.filter(closed_at__gt=since, item__is_example=False)
    fixes = LabelFix.objects.filter(fixed_at__gt=since)
    known = _last_counted().by_slug
    labelled = max((each.positives + each.negatives for each in known.values()), default=0)
    plenty = max(fewest, round(GROWTH * labelled))
    new = sum(rows[:plenty].count() for rows in (decisions, outcomes, fixes))
    if new >= plenty or new < fewest:
        return new >= plenty
    rejections = decisions.values_list("reasons__slug").annotate(Count("id"))
    return any(
        count >= max(FEWEST, GROWTH * known[slug].positives if slug in known else 0)
        for slug, count in rejections
        if slug
    )


def _last_counted() -> Tallies:
    runs = TrainingRun.objects.filter(tallies__isnull=False).order_by("-id")
    stored, at = runs.values_list("tallies", "started_at").first() or (None, None)
    return Tallies({slug: Tally(**tally) for slug, tally in (stored or {}).items()}, at)
