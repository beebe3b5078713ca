"""What is waiting for people."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.access import Visitor, require
from moderation.models import Case, Item, Lane, Order, Review, Role, ScoringTask, User

# Each is one index, read forwards or backwards.
_SORTS = {
    Order.PRIORITY: ("sort_key", "id"),
    Order.LIKELIEST_REJECTED: ("-risk", "-id"),
    Order.LEAST_CERTAIN: ("certainty", "id"),
    Order.LIKELIEST_FINE: ("risk", "id"),
    Order.OLDEST: ("arrived_at", "id"),
}


def open_reviews(lane: Lane) -> QuerySet[Review]:
    return Review.objects.filter(lane=lane, closed_at=None)


def queue_for(visitor: Visitor, order: Order) -> QuerySet[Review]:
    """The queue in that order, less the posts that colleagues are reading."""
    user = require(visitor, Role.MODERATOR)
    free = Q(leased_until=None) | Q(leased_until__lte=timezone.now()) | Q(leased_by=user)
    return (
        open_reviews(Lane.QUEUE)
        .filter(free)
        .order_by(*_SORTS[order])
        .select_related("assessment", "revision__content", "revision__item__source")
    )


@dataclass(frozen=True)
class Counts:
    queue: int
    unscored: int
    """Of those in the queue."""
    scoring: int
    """With the model, and not yet before anyone."""
    urgent: int | None
    """Open cases. This and the next two are None for anyone but a responder."""
    unacknowledged: int | None
    undecided: int | None
    """Posts whose case is closed, but whose publication a responder has still to decide."""


def counts(user: User) -> Counts:
    queue = open_reviews(Lane.QUEUE)
    cases = Case.objects.filter(closed_at=None)
    undecided = open_reviews(Lane.URGENT).exclude(revision__item__in=cases.values("item"))
    return Counts(
        queue=queue.count(),
        unscored=queue.filter(model_version=None).count(),
        scoring=ScoringTask.objects.filter(late_at__isnull=False).count(),
        urgent=cases.count() if user.is_responder else None,
        unacknowledged=cases.filter(acknowledged_at=None).count() if user.is_responder else None,
        undecided=undecided.count() if user.is_responder else None,
    )


def has_examples() -> bool:
    return Item.objects.filter(is_example=True).exists()
