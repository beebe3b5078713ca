"""Opening, owning and closing a case. Only a responder's outcome ever closes one."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from moderation.access import Visitor, access_case, require
from moderation.actions.audit import audit
from moderation.actions.locks import lock_items
from moderation.actions.reviews import place_reviews
from moderation.models import Case, CaseNote, Item, Outcome, Policy, Priority, Revision, Role, User
from moderation.refusals import Refused
from moderation.submissions import storable

DEADLINE = timedelta(hours=1)


def has_had_case(revision: Revision) -> bool:
    cases = Case.objects.filter(item=revision.item_id)
    return cases.filter(Q(revision=revision) | Q(joined=revision)).exists()


def raise_case(
    revision: Revision, cause: Case.Cause, policy: Policy, *, actor: User | None
) -> Case:
    """Open a case, or join the item's open one. Hold the item's lock, and place its reviews."""
    case = Case.objects.filter(item=revision.item_id, closed_at=None).first()
    priority = Priority.LIVE if actor else revision.priority
    if case is None:
        case = Case.objects.create(
            item_id=revision.item_id,
            revision=revision,
            assessment_id=revision.assessment_id,
            policy=policy,
            cause=cause,
            priority=priority,
            opened_by=actor,
            deadline=timezone.now() + DEADLINE,
        )
        Item.objects.filter(pk=revision.item_id).update(restricted=True)
        audit("case.opened", case, actor=actor, after={"cause": cause, "revision": revision.pk})
    elif revision.pk != case.revision_id:
        case.joined.add(revision)
        # Whoever acknowledged the case has not seen this.
        case.acknowledged_at, case.priority = None, min(case.priority, priority)
        case.save(update_fields=["acknowledged_at", "priority"])
        audit("case.joined", case, actor=actor, after={"cause": cause, "revision": revision.pk})
    return case


def read_case(*, actor: Visitor, case_id: int) -> Case:
    """Fetch a case to show it, and record who read it."""
    user = require(actor, Role.RESPONDER)
    case = access_case(user, case_id)
    audit("case.read", case, actor=user)
    return case


@transaction.atomic
def acknowledge_case(*, actor: Visitor, case_id: int) -> Case:
    user = require(actor, Role.RESPONDER)
    case = _lock_open_case(user, case_id)
    if case.acknowledged_at is None:
        case.owner, case.acknowledged_at, case.priority = user, timezone.now(), Priority.LIVE
        case.save(update_fields=["owner", "acknowledged_at", "priority"])
        audit("case.acknowledged", case, actor=user)
    elif case.owner != user:
        raise Refused("acknowledged", f"{case.owner} has already taken this case.")
    return case


@transaction.atomic
def close_case(
    *, actor: Visitor, case_id: int, outcome: Outcome, revision_id: int, note: str = ""
) -> Case:
    """Record the outcome. `revision_id` is the newest revision that the responder saw."""
    user = require(actor, Role.RESPONDER)
    case = _lock_open_case(user, case_id)
    if outcome not in Outcome.values:
        raise Refused("no_outcome", "Choose an outcome to close the case.")
    if case.item.revisions.get(is_current=True).pk != revision_id:
        raise Refused("edited", "The author has edited the post. Read the new version first.")
    now = timezone.now()
    case.outcome, case.closed_by, case.closed_at = outcome, user, now
    case.owner, case.acknowledged_at = case.owner or user, case.acknowledged_at or now
    case.save()
    if note.strip():
        CaseNote.objects.create(case=case, author=user, text=storable(note.strip()))
    audit("case.closed", case, actor=user, after={"outcome": outcome})
    if not case.item.cases.exclude(outcome=Outcome.NO_CONCERN).exists():
        Item.objects.filter(pk=case.item_id).update(restricted=False)
        place_reviews([case.item_id])
    return case


def _lock_open_case(user: User, case_id: int) -> Case:
    lock_items([access_case(user, case_id).item_id])
    case = access_case(user, case_id)
    if case.closed_at:
        raise Refused(
            "closed",
            f"{case.closed_by} has already closed this case: {case.get_outcome_display()}.",
        )
    return case
