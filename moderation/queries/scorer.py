"""Whether posts are being scored, and if not, why."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from moderation.models import ScorerStatus

SILENT_AFTER = timedelta(seconds=45)
STOPPED = "stopped"


@dataclass(frozen=True)
class ScorerState:
    state: str
    """One of `ScorerStatus.State`, or `STOPPED`."""
    detail: str
    """What it is doing, or the cause and the fix."""

    @property
    def ready(self) -> bool:
        return self.state == ScorerStatus.State.READY


def scorer_state() -> ScorerState:
    status = ScorerStatus.objects.filter(reported_at__gt=timezone.now() - SILENT_AFTER).first()
    if status is None:
        return ScorerState(STOPPED, "The worker that scores posts is not running. Restart Heed.")
    return ScorerState(status.state, status.detail)
