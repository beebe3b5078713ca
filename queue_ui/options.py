"""The reasons as a moderator meets them: each with its key, and its chance for one post."""

from dataclasses import dataclass

from moderation.models import Assessment, Reason
from moderation.queries.policy import reasons_in_force

KEYS = "1234567890"
NOTABLE = 0.2


@dataclass(frozen=True)
class Option:
    reason: Reason
    key: str
    """Empty once the digits run out."""
    probability: float | None

    @property
    def is_notable(self) -> bool:
        """A column of low figures would read as a clean bill of health, so they are left out."""
        return self.probability is not None and self.probability >= NOTABLE


def reason_options(assessment: Assessment | None = None) -> list[Option]:
    chances = assessment.reasons if assessment and not assessment.unread else {}
    return [
        Option(reason, KEYS[place : place + 1], chances.get(reason.slug))
        for place, reason in enumerate(reasons_in_force())
    ]
