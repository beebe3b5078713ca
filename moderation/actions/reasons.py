"""Reasons and thresholds. Each change of a threshold is a new policy, with an audit row.

Waiting posts are routed again under the new policy by the worker, within a second or so.
"""

from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils.text import slugify

from mlcore.assessment import DISTURBING
from moderation.access import Visitor, require
from moderation.actions.audit import audit
from moderation.actions.install import DEFAULT_THRESHOLD
from moderation.actions.locks import lock_install
from moderation.models import Policy, Reason, Role, User
from moderation.queries.policy import current_policy, reasons_in_force
from moderation.refusals import Refused

MAX_NAME = 80
# These stand beside reasons' slugs in passages and in thresholds.
_RESERVED = {DISTURBING, "urgent"}
_SETTINGS = ("mode", "urgent_threshold", "thresholds", "safety_reasons")


def slug_of(name: str) -> str:
    return slugify(name.replace("_", " ").replace("/", " "), allow_unicode=True)[:MAX_NAME]


@transaction.atomic
def add_reason(
    *,
    actor: Visitor | None,
    name: str,
    guidance: str = "",
    concern: str = Reason.Concern.READERS,
    threshold: float = DEFAULT_THRESHOLD,
) -> Reason:
    """No actor means the command line."""
    user = None if actor is None else require(actor, Role.ADMIN)
    lock_install()
    last = Reason.objects.aggregate(last=Max("position", default=0))["last"]
    reason = Reason(slug=slug_of(name), position=last + 1)
    after = _save(reason, name, guidance, concern, threshold, user)
    audit("reason.added", reason, actor=user, after=after)
    return reason


@transaction.atomic
def edit_reason(
    *, actor: Visitor, reason: Reason, name: str, guidance: str, concern: str, threshold: float
) -> Reason:
    user = require(actor, Role.ADMIN)
    lock_install()
    reason = Reason.objects.get(pk=reason.pk)
    if reason.is_built_in and reason.concern == Reason.Concern.SAFETY != concern:
        raise Refused("concern", f"{reason.name} always concerns the author's safety.")
    before = _describe(reason)
    after = _save(reason, name, guidance, concern, threshold, user)
    if after != before:
        audit("reason.edited", reason, actor=user, before=before, after=after)
    return reason


@transaction.atomic
def set_urgent_threshold(*, actor: Visitor, threshold: float) -> Policy:
    """Lowering it raises waiting posts. Raising it closes no case."""
    user = require(actor, Role.ADMIN)
    if not 0 < threshold < 1:
        raise Refused("threshold", "The urgent threshold must be above 0% and below 100%.")
    lock_install()
    policy = current_policy()
    before = {"urgent_threshold": policy.urgent_threshold}
    if threshold != policy.urgent_threshold:
        policy = _change_policy(user, urgent_threshold=threshold)
        after = {"urgent_threshold": threshold}
        audit("policy.changed", policy, actor=user, before=before, after=after)
    return policy


def check_name(name: str, reason_id: int | None = None) -> str:
    name = " ".join(name.split())
    slug = slug_of(name)
    if not slug or len(name) > MAX_NAME or not name.isprintable():
        raise Refused("name", f"A reason needs a name in words, of at most {MAX_NAME} characters.")
    if slug in _RESERVED:
        raise Refused("name", f"Heed keeps the name “{name}” for the urgent lane. Choose another.")
    for other in Reason.objects.all():
        if other.pk != reason_id and slug in (other.slug, slug_of(other.name)):
            raise Refused("name", f"The reason “{other.name}” has that name. Choose another.")
    return name


def _save(
    reason: Reason, name: str, guidance: str, concern: str, threshold: float, user: User | None
) -> dict[str, Any]:
    if not 0 < threshold <= 1:
        raise Refused("threshold", "A threshold must be above 0% and at most 100%.")
    if concern not in Reason.Concern.values:
        raise Refused("concern", "Say whether the reason concerns readers or the author's safety.")
    reason.name = check_name(name, reason.pk)
    reason.guidance, reason.concern = guidance.strip(), concern
    reason.save()
    policy = current_policy()
    about_safety = reasons_in_force().filter(concern=Reason.Concern.SAFETY)
    _change_policy(
        user,
        thresholds=policy.thresholds | {reason.slug: threshold},
        safety_reasons=sorted(about_safety.values_list("slug", flat=True)),
    )
    return _describe(reason)


def _change_policy(user: User | None, **changes: Any) -> Policy:
    """Return the policy in force, which is a new one if the changes alter anything."""
    policy = current_policy()
    settings = {name: getattr(policy, name) for name in _SETTINGS}
    if settings | changes == settings:
        return policy
    return Policy.objects.create(**settings | changes, created_by=user)


def _describe(reason: Reason) -> dict[str, Any]:
    return {
        "name": reason.name,
        "guidance": reason.guidance,
        "concern": reason.concern,
        "threshold": current_policy().thresholds.get(reason.slug),
    }
