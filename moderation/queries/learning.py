"""What the Models page, the commands and a run need to know about learning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from mlcore.assessment import DISTURBING
from mlcore.augment.recipe import Recipe, Step
from mlcore.learning.plan import Plan
from mlcore.learning.report import Finding, Report, Result
from mlcore.starter.model import SHIPPED, fingerprint
from moderation.models import ModelVersion, Reason, TrainingRun, TrainingSchedule, User
from moderation.queries.policy import reasons_in_force


@dataclass(frozen=True)
class Reported:
    """A gate's report, by the reasons' present names."""

    judged: list[tuple[str, Finding, bool]]
    """The last says whether its figures are withheld from this reader."""
    unchanged: list[str]
    too_few: list[str]


def slug_names() -> dict[str, str]:
    """Retired reasons too, since old reports name them."""
    return dict(Reason.objects.values_list("slug", "name")) | {DISTURBING: "Possible crisis"}


def withheld_from(user: User) -> set[str]:
    """The slugs whose labels are cases, which only responders may count."""
    if user.is_responder:
        return set()
    safety = Reason.objects.filter(concern=Reason.Concern.SAFETY)
    return {DISTURBING, *safety.values_list("slug", flat=True)}


def reported(stored: Mapping[str, Any], names: Mapping[str, str], withheld: set[str]) -> Reported:
    shown = Reported([], [], [])
    for finding in Report.from_json(stored).findings:
        name = names.get(finding.slug, finding.slug)
        if finding.result is Result.UNCHANGED:
            shown.unchanged.append(name)
        elif finding.result is not Result.TOO_FEW:
            shown.judged.append((name, finding, finding.slug in withheld))
        elif finding.slug not in withheld:
            shown.too_few.append(name)
    return shown


def open_run() -> TrainingRun | None:
    """The run under way, or else the one that waits."""
    return TrainingRun.objects.filter(state__in=TrainingRun.OPEN).order_by("id").first()


def ended_runs() -> QuerySet[TrainingRun]:
    """Newest first."""
    ended = TrainingRun.objects.exclude(state__in=TrainingRun.OPEN)
    return ended.select_related("version").order_by("-id")


def training_schedule() -> TrainingSchedule:
    return TrainingSchedule.objects.get_or_create(pk=1)[0]


def training_plan(*, quick_only: bool = False) -> Plan:
    schedule = training_schedule()
    return Plan(
        pins=dict(reasons_in_force().values_list("slug", "pin")),
        augmentation=schedule.augmentation,
        recipe=Recipe(tuple(Step(**s) for s in schedule.augmentation_steps), schedule.synonyms),
        seconds=60.0 * schedule.budget_minutes,
        quick_only=quick_only,
        bert_model=settings.BERT_MODEL,
        glove=settings.GLOVE_FILE,
    )


def shipped_starter_is_new() -> bool:
    """Whether an upgrade has brought a starter that no version stands on yet."""
    versions = ModelVersion.objects
    return (
        versions.exists() and not versions.filter(starter__endswith=fingerprint(SHIPPED)).exists()
    )
