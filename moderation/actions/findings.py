"""Keeps what a run found out about each reason, for the Models page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mlcore.learning.insight import Insight
from mlcore.learning.report import Finding, Report, Result
from moderation.models import Dispute, LatestAttempt, Reason, Revision, TrainingRun
from moderation.queries.standings import read_finding


def learned_after(report: Report, before: Mapping[str, Any]) -> dict[str, Any]:
    """The `ModelVersion.learned` of the version that the report is about."""
    learned = dict(before)
    for finding in report.findings:
        if finding.result in (Result.PASSED, Result.PROVISIONAL):
            learned[finding.slug] = _stored(finding)
        elif _held_its_place(finding) and (serving := read_finding(before.get(finding.slug))):
            learned[finding.slug] = _stored(replace(serving, insight=finding.insight))
    return learned


def record_attempts(run: TrainingRun, report: Report, revision_ids: Sequence[int]) -> None:
    """`revision_ids` are the run's posts, in order. Call it in a transaction."""
    for finding in report.findings:
        if _held_its_place(finding):
            LatestAttempt.objects.filter(slug=finding.slug).delete()
        elif finding.result not in (Result.UNCHANGED, Result.TOO_FEW):
            LatestAttempt.objects.update_or_create(
                slug=finding.slug, defaults={"run": run, "finding": _stored(finding)}
            )
        if finding.insight:
            _replace_disputes(Reason.objects.get(slug=finding.slug), finding.insight, revision_ids)


def _held_its_place(finding: Finding) -> bool:
    """The model that serves was measured again, beside others, and none did better."""
    return finding.result is Result.UNCHANGED and finding.insight is not None


def _replace_disputes(reason: Reason, insight: Insight, revision_ids: Sequence[int]) -> None:
    found = {revision_ids[each.row]: each for each in insight.disputes}
    Dispute.objects.filter(reason=reason).delete()
    Dispute.objects.bulk_create(
        Dispute(
            reason=reason,
            revision_id=pk,
            positive=found[pk].positive,
            probability=found[pk].probability,
        )
        for pk in Revision.objects.filter(pk__in=found).values_list("pk", flat=True)
    )


def _stored(finding: Finding) -> dict[str, Any]:
    """Without its disputes, which are many, and mean nothing apart from the run's posts."""
    insight = finding.insight and replace(finding.insight, disputes=[])
    return Report([replace(finding, insight=insight)]).to_json()
