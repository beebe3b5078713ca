"""A second look at a label. It changes what Heed learns, and never publishes or withholds."""

from django.db import transaction

from moderation.access import Visitor, require
from moderation.actions.audit import audit
from moderation.actions.cases import raise_case
from moderation.actions.locks import lock_items_of
from moderation.actions.reviews import place_reviews
from moderation.models import Case, LabelFix, Reason, Role
from moderation.queries.disputes import open_to_fixing
from moderation.queries.policy import current_policy
from moderation.refusals import Refused


@transaction.atomic
def fix_label(
    *, actor: Visitor, reason: Reason, revision_id: int, seen: str, positive: bool
) -> LabelFix:
    """`seen` is the `LabelledPost.state` on screen. The same label again confirms it."""
    user = require(actor, Role.ADMIN)
    lock_items_of([revision_id])
    post = open_to_fixing(user, reason, [revision_id]).get(revision_id)
    if post is None:
        raise Refused("gone", "That post's label can no longer be changed here. Nothing was saved.")
    if post.state != seen:
        raise Refused("changed", "Someone has just looked at that post again. Nothing was saved.")
    fix = LabelFix.objects.create(
        reason=reason,
        revision=post.revision,
        decision_id=post.revision.decision_id,
        was_positive=post.positive,
        positive=positive,
        actor=user,
    )
    audit(
        "label.kept" if positive == post.positive else "label.fixed",
        post.revision,
        actor=user,
        before={"reason": reason.slug, "positive": post.positive},
        after={"reason": reason.slug, "positive": positive},
    )
    if fix.opens_case:
        raise_case(post.revision, Case.Cause.CORRECTED, current_policy(), actor=user)
        place_reviews([post.revision.item_id])
    return fix
