"""The work that must go on without the model. Each function does one short transaction."""

from django.utils import timezone

from moderation.actions.scoring import hand_over, route_revisions
from moderation.models import Review, ScorerStatus, ScoringTask
from moderation.queries.policy import current_policy

CHUNK = 200
# Seconds between chunks. SQLite does not queue its writers, so a tight loop starves the others.
PAUSE = 0.03


def hand_over_late(*, model_is_down: bool = False) -> bool:
    """Give people the posts that have waited too long. Returns whether there were any."""
    waiting = ScoringTask.objects.filter(late_at__isnull=False)
    late = waiting if model_is_down else waiting.filter(late_at__lte=timezone.now())
    revision_ids = list(late.order_by("late_at").values_list("pk", flat=True)[:CHUNK])
    if revision_ids:
        hand_over(revision_ids)
    return bool(revision_ids)


def follow_policy() -> bool:
    """Route undecided posts again after a change of policy. Returns whether there were any."""
    stale = Review.objects.filter(
        closed_at=None, policy__lt=current_policy().pk, kind=Review.Kind.FIRST
    )
    revision_ids = list(stale.values_list("revision", flat=True)[:CHUNK])
    if revision_ids:
        route_revisions(revision_ids)
    return bool(revision_ids)


def report_scorer(state: ScorerStatus.State, detail: str) -> None:
    ScorerStatus.objects.update_or_create(
        pk=1, defaults={"state": state, "detail": detail, "reported_at": timezone.now()}
    )
