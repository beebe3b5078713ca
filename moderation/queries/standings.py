"""Where each reason stands: its labels, the model that serves it, and the last one tried."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from mlcore.assessment import DISTURBING
from mlcore.learning.report import Finding, Report
from moderation.models import LatestAttempt, ModelVersion, Reason, User
from moderation.queries.learning import slug_names, withheld_from
from moderation.queries.policy import reasons_in_force
from moderation.queries.tallies import Tally, label_tallies


@dataclass(frozen=True)
class Standing:
    name: str
    reason: Reason | None
    """None for the score behind the urgent lane."""
    kind: str
    """Of the learned model that serves it, if there is one."""
    is_withheld: bool
    """Its figures would count cases, so all below is left empty for this reader."""
    tally: Tally | None = None
    counted_at: datetime | None = None
    serving: Finding | None = None
    attempt: Finding | None = None
    """The last model tried, unless that is the one that serves."""
    attempted_at: datetime | None = None

    @property
    def measured(self) -> Finding | None:
        return self.serving or self.attempt


def standings(user: User) -> dict[str, Standing]:
    """By slug, in the admin's order."""
    names, withheld, tallies = slug_names(), withheld_from(user), label_tallies()
    learned = ModelVersion.objects.filter(active=True).values_list("learned", flat=True).first()
    attempts = {
        slug: (stored, at)
        for slug, stored, at in LatestAttempt.objects.values_list(
            "slug", "finding", "run__finished_at"
        )
    }

    def standing(slug: str, reason: Reason | None) -> Standing:
        stored = (learned or {}).get(slug)
        serving = read_finding(stored)
        kind = serving.kind if serving else ""
        if slug in withheld:
            return Standing(names[slug], reason, kind, is_withheld=True)
        tried, at = attempts.get(slug, (None, None))
        attempt = None if tried == stored else read_finding(tried)
        tally = tallies.by_slug.get(slug)
        return Standing(
            names[slug], reason, kind, False, tally, tallies.counted_at, serving, attempt, at
        )

    reasons = {reason.slug: standing(reason.slug, reason) for reason in reasons_in_force()}
    return reasons | {DISTURBING: standing(DISTURBING, None)}


def read_finding(stored: Mapping[str, Any] | None) -> Finding | None:
    return Report.from_json(stored).findings[0] if stored else None
