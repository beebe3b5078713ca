"""What people wrote. Erasure deletes `Content`, blanks the item and leaves it as a tombstone."""

from django.db import models
from django.db.models import Q

from moderation.models.scoring import Priority


class Split(models.TextChoices):
    LEARN = "learn"
    CHECK = "check"


class Scoring(models.TextChoices):
    WAITING = "waiting"
    SCORED = "scored"
    UNSCORED = "unscored"
    UNREAD = "unread"


class Publication(models.TextChoices):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REDACTED = "redacted"
    REJECTED = "rejected"


class Item(models.Model):
    source = models.ForeignKey("Source", models.PROTECT, related_name="items", db_index=False)
    external_id = models.CharField(max_length=255)
    author = models.CharField(max_length=255, default="")
    # The external id of the item that this answers, which may not have arrived.
    parent = models.CharField(max_length=255, default="")
    link = models.URLField(max_length=2000, default="")
    posted_at = models.DateTimeField(null=True)
    received_at = models.DateTimeField()
    # Shared with the item's duplicates. It fixes `split`, and keeps them in one fold.
    group = models.CharField(max_length=32)
    split = models.CharField(max_length=5, choices=Split)
    is_example = models.BooleanField(default=False)
    # For responders only: the item has a case that is open, or that found a concern.
    restricted = models.BooleanField(default=False)
    erased_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "external_id"], name="item_unique_in_source")
        ]
        indexes = [
            models.Index(fields=["source", "author"], name="item_by_author"),
            models.Index(fields=["id"], condition=Q(is_example=True), name="item_examples"),
        ]


class Revision(models.Model):
    item = models.ForeignKey(Item, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    is_current = models.BooleanField(default=True)
    received_at = models.DateTimeField()
    # Whether it was just written or came in a backlog, which places its case in the urgent lane.
    priority = models.SmallIntegerField(choices=Priority, default=Priority.LIVE)
    scoring = models.CharField(max_length=8, choices=Scoring, default=Scoring.WAITING)
    publication = models.CharField(max_length=8, choices=Publication, default=Publication.PENDING)
    # The latest of each. Earlier ones stay in `assessments` and `decisions`.
    assessment = models.ForeignKey("Assessment", models.SET_NULL, null=True, related_name="+")
    decision = models.ForeignKey("Decision", models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "number"], name="revision_numbered_once"),
            models.UniqueConstraint(
                fields=["item"], condition=Q(is_current=True), name="revision_one_current"
            ),
        ]


class Content(models.Model):
    """A revision's text, with the hashes that derive from it."""

    revision = models.OneToOneField(
        Revision, models.CASCADE, primary_key=True, related_name="content"
    )
    digest = models.CharField(max_length=32)
    # Equal for duplicates: texts that differ only in case, spacing or punctuation.
    likeness = models.CharField(max_length=32)
    is_edit = models.BooleanField(default=False)
    text = models.TextField()

    class Meta:
        # A first text's group is its likeness, so only edits need looking up.
        indexes = [
            models.Index(fields=["likeness"], condition=Q(is_edit=True), name="content_edits")
        ]
