"""Who may do what. These functions are the only way to a protected object."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from moderation.models import Case, Item, Lane, Reason, Role, User

Visitor = AbstractBaseUser | AnonymousUser


def require(visitor: Visitor, *roles: Role) -> User:
    """Return the visitor as a member of staff who holds any one of the roles."""
    if isinstance(visitor, User) and visitor.is_active and set(roles) & set(visitor.roles):
        return visitor
    needed = " or ".join(roles)
    raise PermissionDenied(f"This needs the {needed} role. An admin can give it to you.")


def visible_items(visitor: Visitor) -> QuerySet[Item]:
    user = require(visitor, Role.MODERATOR, Role.RESPONDER)
    return Item.objects.all() if user.is_responder else Item.objects.filter(restricted=False)


def visible_cases(visitor: Visitor) -> QuerySet[Case]:
    require(visitor, Role.RESPONDER)
    return Case.objects.all()


def require_reading(visitor: Visitor, reason: Reason) -> User:
    """To read the posts that are labelled with a reason. Being an admin gives no such right."""
    if reason.concern == Reason.Concern.SAFETY:
        return require(visitor, Role.RESPONDER)
    return require(visitor, Role.MODERATOR, Role.RESPONDER)


def require_lane(visitor: Visitor, lane: str) -> User:
    return require(visitor, Role.MODERATOR if lane == Lane.QUEUE else Role.RESPONDER)


def access_case(visitor: Visitor, case_id: int) -> Case:
    cases = visible_cases(visitor).select_related(
        "item__source", "revision__content", "revision__assessment", "assessment", "owner"
    )
    return get_object_or_404(cases, pk=case_id)
