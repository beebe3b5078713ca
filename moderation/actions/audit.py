from typing import Any

from django.db.models import Model

from moderation.models import AuditEntry, User


def audit(
    action: str,
    target: Model,
    *,
    actor: User | None,
    before: dict[str, Any] | None = None,
    after: dict[str, Any] | None = None,
) -> AuditEntry:
    """Record a change, in its transaction. Pass ids and settings, never what an author wrote."""
    return AuditEntry.objects.create(
        actor=actor,
        action=action,
        target_type=target._meta.model_name or "",
        target_id=target.pk,
        before=before or {},
        after=after or {},
    )
