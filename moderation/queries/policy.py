from django.db.models import QuerySet

from moderation.models import Policy, Reason


def current_policy() -> Policy:
    return Policy.objects.latest("id")


def reasons_in_force() -> QuerySet[Reason]:
    """In the admin's order, which also gives each reason its digit."""
    return Reason.objects.filter(retired_at=None)
