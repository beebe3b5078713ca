"""An assessment in the form that `heed score` prints and the API returns."""

from collections.abc import Iterable, Mapping
from typing import Any

from moderation.routing import Scores, Thresholds, route


def describe_assessment(
    external_id: str,
    scores: Scores,
    *,
    model: str,
    passages: Iterable[Mapping[str, Any]],
    policy: Thresholds,
) -> dict[str, Any]:
    return {
        "id": external_id,
        # Null for a reason that has no model yet, so that it cannot be read as a low score.
        "reasons": {slug: scores.reasons.get(slug) for slug in policy.thresholds},
        "disturbing": scores.disturbing,
        "urgent": route(scores, policy).urgent,
        "unread": scores.unread,
        "model": model,
        "passages": list(passages),
    }
