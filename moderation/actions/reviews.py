"""Keeps each undecided post before the right people, and before one of them at a time."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from moderation.access import Visitor, require
from moderation.models import (
    Item,
    Lane,
    Order,
    Policy,
    Publication,
    Review,
    Revision,
    Role,
    Scoring,
    Source,
)
from moderation.queries.policy import current_policy
from moderation.queries.queue import queue_for
from moderation.routing import route

LEASE = timedelta(minutes=5)

_ROUTED = ["assessment", "model_version", "policy", "suggested", "risk", "certainty", "sort_key"]


def place_reviews(item_ids: Iterable[int]) -> None:
    """Give each undecided item one open review, in its lane and place. Hold the items' locks."""
    policy = current_policy()
    revisions = list(
        Revision.objects.filter(item__in=item_ids, is_current=True, publication=Publication.PENDING)
        .exclude(scoring=Scoring.WAITING)
        .select_related("item__source", "assessment")
        .order_by("pk")
    )
    existing = Review.objects.filter(revision__in=revisions, kind=Review.Kind.FIRST, closed_at=None)
    open_reviews = {review.revision_id: review for review in existing}
    kept, new = [], []
    for revision in revisions:
        review = _review_of(revision, policy)
        earlier = open_reviews.get(revision.pk)
        if earlier and earlier.lane == review.lane:
            review.pk = earlier.pk
            kept.append(review)
            continue
        if earlier:
            raised = review.lane == Lane.URGENT
            close_reviews([revision.pk], Review.Ending.RAISED if raised else Review.Ending.RELEASED)
        new.append(review)
    # An upsert, because bulk_update builds a CASE for every row and field.
    Review.objects.bulk_create(
        kept, update_conflicts=True, unique_fields=["id"], update_fields=_ROUTED
    )
    Review.objects.bulk_create(new)


def _review_of(revision: Revision, policy: Policy) -> Review:
    assessment = revision.assessment
    outcome = route(assessment, policy)
    return Review(
        revision=revision,
        lane=_lane_of(revision.item),
        arrived_at=revision.received_at,
        assessment=assessment,
        model_version_id=assessment.model_version_id if assessment else None,
        policy=policy,
        suggested=outcome.suggested,
        risk=outcome.risk,
        certainty=outcome.certainty,
        sort_key=revision.received_at - outcome.bonus,
    )


def _lane_of(item: Item) -> Lane:
    if item.restricted:
        return Lane.URGENT
    return Lane.ESSAYS if item.source.kind == Source.Kind.SCREENS else Lane.QUEUE


def close_reviews(revision_ids: Iterable[int], ending: Review.Ending) -> None:
    Review.objects.filter(revision__in=revision_ids, closed_at=None).update(
        closed_at=timezone.now(), ending=ending, leased_by=None, leased_until=None
    )


def take_next(*, actor: Visitor, order: Order = Order.PRIORITY) -> Review | None:
    """Lease the first post that no colleague is reading, and give back the one held before."""
    user = require(actor, Role.MODERATOR)
    with transaction.atomic():
        Review.objects.filter(leased_by=user).update(leased_by=None, leased_until=None)
        review = queue_for(user, order).select_for_update(skip_locked=True, of=["self"]).first()
        if review:
            review.leased_by, review.leased_until = user, timezone.now() + LEASE
            review.save(update_fields=["leased_by", "leased_until"])
    return review
