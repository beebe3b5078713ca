"""The urgent lane."""

from django.db.models import F, Max, Q, QuerySet

from moderation.access import Visitor, visible_cases
from moderation.models import Case, Lane, Review, Revision, User
from moderation.queries.queue import open_reviews


def urgent_lane(visitor: Visitor) -> QuerySet[Case]:
    """Unacknowledged cases, then other open ones, then closed ones whose post is undecided."""
    cases = visible_cases(visitor)
    undecided = cases.filter(item__in=open_reviews(Lane.URGENT).values("revision__item"))
    latest = undecided.values("item").annotate(latest=Max("id")).values("latest")
    return (
        cases.filter(Q(closed_at=None) | Q(pk__in=latest))
        .order_by(
            F("closed_at").asc(nulls_first=True),
            F("acknowledged_at").asc(nulls_first=True),
            "deadline",
            "id",
        )
        .select_related("item__source", "revision__content", "revision__assessment", "owner")
    )


def finished_cases(visitor: Visitor) -> QuerySet[Case]:
    """The closed cases that have left the lane, the most recent first."""
    return (
        visible_cases(visitor)
        .filter(closed_at__isnull=False)
        .exclude(pk__in=urgent_lane(visitor).values("pk"))
        .order_by("-closed_at")
        .select_related("item__source", "revision__content", "owner", "closed_by")
    )


def nobody_responds() -> bool:
    """Only responders see the urgent lane, so without one a crisis would wait unseen."""
    return not User.objects.filter(is_active=True, is_responder=True).exists()


def revisions_of(case: Case) -> list[Revision]:
    """Every version of the case's post, oldest first. The last is the current one."""
    return list(
        case.item.revisions.order_by("number").select_related("content", "assessment", "decision")
    )


def publication_review(case: Case) -> Review | None:
    """The review that decides whether the case's post is published, while that is undecided."""
    return open_reviews(Lane.URGENT).filter(revision__item=case.item_id).first()
