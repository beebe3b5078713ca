"""What the Models page and the commands show about learning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mlcore.assessment import DISTURBING
from mlcore.learning.report import Finding, Report, Result, what_is_missing
from mlcore.starter.model import SHIPPED, fingerprint
from moderation.models import ModelVersion, Reason, TrainingRun, TrainingSchedule
from moderation.queries.labels import current_labels


@dataclass(frozen=True)
class Tally:
    name: str
    positives: int
    negatives: int
    missing: str
    """Empty once there are enough to learn from."""


@dataclass(frozen=True)
class Reported:
    """A gate's report, by the reasons' present names."""

    judged: list[tuple[str, Finding]]
    too_few: list[str]


def slug_names() -> dict[str, str]:
    """Retired reasons too, since old reports name them."""
    return dict(Reason.objects.values_list("slug", "name")) | {DISTURBING: "Possible crisis"}


def reported(stored: Mapping[str, Any], names: Mapping[str, str]) -> Reported:
    judged, waiting = [], []
    for finding in Report.from_json(stored).findings:
        name = names.get(finding.slug, finding.slug)
        if finding.result is Result.TOO_FEW:
            waiting.append(name)
        else:
            judged.append((name, finding))
    return Reported(judged, waiting)


def label_tallies() -> list[Tally]:
    names = slug_names()
    return [
        Tally(
            names[slug],
            labels.positives,
            labels.negatives,
            "" if labels.enough_to_learn else what_is_missing(labels),
        )
        for slug, labels in current_labels().by_slug.items()
    ]


def open_run() -> TrainingRun | None:
    """The run under way, or else the one that waits."""
    return TrainingRun.objects.filter(state__in=TrainingRun.OPEN).order_by("id").first()


def last_run() -> TrainingRun | None:
    return TrainingRun.objects.exclude(state__in=TrainingRun.OPEN).order_by("id").last()


def training_schedule() -> TrainingSchedule:
    return TrainingSchedule.objects.get_or_create(pk=1)[0]


def shipped_starter_is_new() -> bool:
    """Whether an upgrade has brought a starter that no version stands on yet."""
    versions = ModelVersion.objects
    return (
        versions.exists() and not versions.filter(starter__endswith=fingerprint(SHIPPED)).exists()
    )
