"""Decisions made before Heed, or outside it. They are labels, and open no case."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from moderation.actions.decisions import PUBLICATION
from moderation.actions.intake import LATE_AFTER
from moderation.actions.locks import lock_items_of
from moderation.actions.reviews import close_reviews, place_reviews
from moderation.models import (
    Decision,
    Priority,
    Publication,
    Review,
    Revision,
    ScoringTask,
    Verdict,
)
from moderation.queries.policy import current_policy


@dataclass(frozen=True)
class PastDecision:
    verdict: Verdict
    reason_ids: frozenset[int]


@transaction.atomic
def record_past_decisions(by_revision: Mapping[int, PastDecision]) -> int:
    """Return how many were new. None overrules a decision made in Heed, or a responder's post."""
    lock_items_of(by_revision)
    revisions = Revision.objects.filter(
        pk__in=by_revision, item__restricted=False, item__erased_at=None
    )
    revisions = revisions.select_related("decision").prefetch_related("decision__reasons")
    news = {
        revision.pk: by_revision[revision.pk]
        for revision in revisions
        if _replaces(by_revision[revision.pk], revision.decision)
    }
    policy = current_policy()
    decisions = Decision.objects.bulk_create(
        Decision(revision_id=pk, verdict=past.verdict, origin=Decision.Origin.IMPORT, policy=policy)
        for pk, past in news.items()
    )
    Link = Decision.reasons.through
    Link.objects.bulk_create(
        Link(decision_id=decision.pk, reason_id=reason_id)
        for decision in decisions
        for reason_id in news[decision.revision_id].reason_ids
    )
    latest = Decision.objects.filter(revision=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    for verdict, publication in PUBLICATION.items():
        decided = [pk for pk, past in news.items() if past.verdict == verdict]
        Revision.objects.filter(pk__in=decided).update(
            publication=publication, decision=Subquery(latest)
        )
    # A post that was waiting for a moderator still is, if all that the file says is "escalate".
    settled = [pk for pk, past in news.items() if past.verdict != Verdict.ESCALATE]
    close_reviews(settled, Review.Ending.DECIDED)
    # What the file leaves undecided of a post that came to Heed for review is not history.
    for_review = Revision.objects.filter(item=OuterRef("item"), priority__lt=Priority.PAST)
    undecided = Revision.objects.filter(
        Exists(for_review) | Q(decision=None),
        pk__in=by_revision,
        publication=Publication.PENDING,
        item__erased_at=None,
    )
    ScoringTask.objects.filter(pk__in=undecided, priority=Priority.PAST).update(
        priority=Priority.IMPORT, late_at=timezone.now() + LATE_AFTER[Priority.IMPORT]
    )
    place_reviews(undecided.values_list("item", flat=True))
    return len(decisions)


def _replaces(past: PastDecision, standing: Decision | None) -> bool:
    if standing is None:
        return True
    if standing.origin != Decision.Origin.IMPORT:
        return False
    reason_ids = frozenset(reason.pk for reason in standing.reasons.all())
    return past != PastDecision(Verdict(standing.verdict), reason_ids)
