"""The install itself, and the record of who changed what."""

import uuid

from django.db import models
from django.utils import timezone


class Install(models.Model):
    """One row."""

    # Keys the hashes of texts. It lives with the rows, so a new secret key moves no item's split.
    hash_key = models.CharField(max_length=64)
    # When the first admin was made, which ends the set-up link for good.
    set_up_at = models.DateTimeField(null=True)


class AuditEntry(models.Model):
    """Holds ids and settings, never anything that an author wrote, so it outlives erasure."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    # Null for the command line and for Heed itself.
    actor = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    target_type = models.CharField(max_length=40)
    target_id = models.BigIntegerField()
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    # Shared by the rows that one click or command wrote.
    gesture = models.UUIDField(default=uuid.uuid4)

    class Meta:
        indexes = [models.Index(fields=["target_type", "target_id"], name="audit_by_target")]
