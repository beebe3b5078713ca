"""What Heed holds on the items that a source has sent."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from moderation.models import Decision, Publication, Revision, Scoring, Source


@dataclass(frozen=True)
class Stored:
    item_id: int
    revision_id: int
    number: int
    digest: str | None
    """None once erased."""


def stored_revisions(source: Source, external_ids: Iterable[str]) -> dict[str, list[Stored]]:
    """By external id, oldest first."""
    rows = Revision.objects.filter(item__source=source, item__external_id__in=external_ids)
    found = defaultdict(list)
    for external_id, *fields in rows.values_list(
        "item__external_id", "item_id", "id", "number", "content__digest"
    ):
        found[external_id].append(Stored(*fields))  # type: ignore[arg-type]
    return {key: sorted(each, key=lambda stored: stored.number) for key, each in found.items()}


def revisions_with_outcomes() -> QuerySet[Revision]:
    return Revision.objects.select_related(
        "item__source", "assessment__model_version", "decision"
    ).prefetch_related("decision__reasons")


def status_of(revision: Revision) -> str:
    """The one word that the API gives for scoring, publication and care together."""
    if revision.publication != Publication.PENDING:
        return revision.publication
    # The one past decision that leaves publication pending is an escalation.
    escalated_before = revision.decision and revision.decision.origin == Decision.Origin.IMPORT
    if revision.item.restricted or escalated_before:
        return "escalated"
    if revision.item.source.kind == Source.Kind.SCREENS and revision.scoring == Scoring.SCORED:
        return "screened"
    return "pending"
