"""What the Models page and the commands show about learning."""

from dataclasses import dataclass

from mlcore.assessment import DISTURBING
from mlcore.learning.report import Finding, Report, what_is_missing
from mlcore.starter.model import SHIPPED, fingerprint
from moderation.models import ModelVersion, Reason
from moderation.queries.labels import current_labels


@dataclass(frozen=True)
class Tally:
    name: str
    positives: int
    negatives: int
    missing: str
    """Empty once there are enough to learn from."""


def slug_names() -> dict[str, str]:
    """Retired reasons too, since old reports name them."""
    return dict(Reason.objects.values_list("slug", "name")) | {DISTURBING: "Possible crisis"}


def named_findings(report: Report, names: dict[str, str]) -> list[tuple[str, Finding]]:
    return [(names.get(finding.slug, finding.slug), finding) for finding in report.findings]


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


def shipped_starter_is_new() -> bool:
    """Whether an upgrade has brought a starter that no version stands on yet."""
    versions = ModelVersion.objects
    return (
        versions.exists() and not versions.filter(starter__endswith=fingerprint(SHIPPED)).exists()
    )
