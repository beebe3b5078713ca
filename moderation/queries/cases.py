"""The urgent lane."""

from typing import Any

from django.db.models import Case as If
from django.db.models import F, Max, Q, QuerySet, When

from moderation.access import Visitor, visible_cases
from moderation.models import Case, Lane, Priority, Review, Revision, User
from moderation.queries.queue import awaiting_publication, open_reviews

# No text: the lane shows none, and its sort would carry every case's.
_IN_A_ROW = ("item__source", "assessment", "owner")


def urgent_lane(visitor: Visitor) -> QuerySet[Case]:
    """New live cases, acknowledged ones, the backlog, then closed ones whose post is undecided."""
    cases = visible_cases(visitor)
    # A file's order means nothing, so in a backlog the likeliest crisis comes first.
    likelihood = If(When(~Q(priority=Priority.LIVE), then="assessment__disturbing"))
    return (
        cases.filter(Q(closed_at=None) | Q(pk__in=_closed_but_undecided(cases)))
        .order_by(
            F("closed_at").asc(nulls_first=True),
            "priority",
            F("acknowledged_at").asc(nulls_first=True),
            likelihood.desc(nulls_first=True),
            "deadline",
            "id",
        )
        .select_related(*_IN_A_ROW)
    )


def finished_cases(visitor: Visitor) -> QuerySet[Case]:
    """The closed cases that have left the lane, the most recent first."""
    cases = visible_cases(visitor)
    return (
        cases.filter(closed_at__isnull=False)
        .exclude(pk__in=_closed_but_undecided(cases))
        .order_by("-closed_at")
        .select_related(*_IN_A_ROW)
    )


def _closed_but_undecided(cases: QuerySet[Case]) -> QuerySet[Case, Any]:
    """The id of each such post's latest case."""
    undecided = cases.filter(item__in=awaiting_publication().values("revision__item"))
    return undecided.values("item").annotate(latest=Max("id")).values("latest")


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
