"""A person's decision on the revision that they saw."""

from collections.abc import Sequence

from django.db import transaction

from moderation.access import Visitor, require, require_lane
from moderation.actions.audit import audit
from moderation.actions.cases import has_had_case, raise_case
from moderation.actions.locks import lock_items
from moderation.actions.reviews import close_reviews, place_reviews
from moderation.models import (
    Case,
    Decision,
    Lane,
    Order,
    Publication,
    Reason,
    Review,
    Role,
    Verdict,
)
from moderation.queries.policy import current_policy, reasons_in_force
from moderation.refusals import Refused

PUBLICATION: dict[str, str] = {
    Verdict.ACCEPT: Publication.ACCEPTED,
    Verdict.REJECT: Publication.REJECTED,
    Verdict.ESCALATE: Publication.PENDING,
}
_PAST_TENSE: dict[str, str] = {**PUBLICATION, Verdict.ESCALATE: "escalated"}
_ENDINGS: dict[str, str] = {
    Review.Ending.EDITED: "The author has edited this post, so its new version needs a review.",
    Review.Ending.RAISED: "This post has moved to the urgent lane, where a responder will see it.",
    Review.Ending.RELEASED: "This post's case was closed with no concern. It is back in the queue.",
}


@transaction.atomic
def decide(
    *,
    actor: Visitor,
    review_id: int,
    verdict: Verdict,
    reasons: Sequence[str] = (),
    assessment_id: int | None = None,
    order: Order | None = None,
) -> Decision:
    """`reasons` are slugs. `assessment_id` was on screen, and `order` brought the post there."""
    user = require(actor, Role.MODERATOR, Role.RESPONDER)
    lock_items(Review.objects.filter(pk=review_id).values_list("revision__item", flat=True))
    review = Review.objects.select_related("revision").filter(pk=review_id).first()
    if review is None:
        raise Refused("gone", "This post has been removed from Heed.")
    require_lane(user, review.lane)
    if review.closed_at:
        raise Refused(review.ending, _what_happened(review))
    chosen = _check_reasons(verdict, reasons)

    revision, policy = review.revision, current_policy()
    decision = Decision.objects.create(
        revision=revision,
        verdict=verdict,
        origin=Decision.Origin.PERSON,
        actor=user,
        policy=policy,
        review=review,
        order=order or "",
        assessment=revision.assessments.filter(pk=assessment_id).first() if assessment_id else None,
    )
    decision.reasons.add(*chosen)
    revision.decision, revision.publication = decision, PUBLICATION[verdict]
    revision.save(update_fields=["decision", "publication"])
    close_reviews([revision.pk], Review.Ending.DECIDED)
    slugs = [reason.slug for reason in chosen]
    audit("post.decided", revision, actor=user, after={"verdict": verdict, "reasons": slugs})

    if verdict == Verdict.ESCALATE:
        raise_case(revision, Case.Cause.ESCALATED, policy, actor=user)
        place_reviews([revision.item_id])
    elif any(reason.concern == Reason.Concern.SAFETY for reason in chosen):
        # A responder who withholds the post of a case is not asking for a second case.
        already_cared_for = review.lane == Lane.URGENT and has_had_case(revision)
        if not already_cared_for:
            raise_case(revision, Case.Cause.REJECTED, policy, actor=user)
    return decision


def _check_reasons(verdict: Verdict, slugs: Sequence[str]) -> list[Reason]:
    if verdict not in PUBLICATION:
        raise Refused("no_verdict", "Choose accept, reject or escalate.")
    if verdict != Verdict.REJECT:
        return []
    chosen = list(reasons_in_force().filter(slug__in=slugs))
    if not slugs or len(chosen) != len(set(slugs)):
        raise Refused("no_reason", "Choose a reason from the list to reject this post.")
    return chosen


def _what_happened(review: Review) -> str:
    if review.ending != Review.Ending.DECIDED:
        return _ENDINGS[review.ending]
    decision = Decision.objects.filter(review=review).first()
    if decision is None:
        return "An imported decision has already settled this post."
    return f"{decision.actor} has already {_PAST_TENSE[decision.verdict]} this post."
