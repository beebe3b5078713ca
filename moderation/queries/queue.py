"""What is waiting for people."""

from dataclasses import dataclass, replace

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from moderation.access import Visitor, require
from moderation.models import Case, Item, Lane, Order, Priority, Review, Role, ScoringTask, User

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


def awaiting_publication() -> QuerySet[Review]:
    """The posts whose case is closed, but whose publication a responder has still to decide."""
    open_cases = Case.objects.filter(closed_at=None)
    return open_reviews(Lane.URGENT).exclude(revision__item__in=open_cases.values("item"))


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
    urgent: int | None = None
    """Open cases, but for the backlog. From here on, None for anyone but a responder."""
    unacknowledged: int | None = None
    """Of those."""
    backlog: int | None = None
    """Counted apart, or one live crisis more would not be noticed."""
    undecided: int | None = None


def counts(user: User) -> Counts:
    queue = open_reviews(Lane.QUEUE)
    waiting = Counts(
        queue=queue.count(),
        unscored=queue.filter(model_version=None).count(),
        scoring=ScoringTask.objects.filter(late_at__isnull=False).count(),
    )
    if not user.is_responder:
        return waiting
    live = Q(priority=Priority.LIVE)
    cases = Case.objects.filter(closed_at=None).aggregate(
        urgent=Count("pk", filter=live),
        unacknowledged=Count("pk", filter=live & Q(acknowledged_at=None)),
        backlog=Count("pk", filter=~live),
    )
    return replace(waiting, **cases, undecided=awaiting_publication().count())


def has_examples() -> bool:
    return Item.objects.filter(is_example=True).exists()
