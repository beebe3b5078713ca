"""Model versions, the runs that train them, their schedule, and what training reuses."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class ModelVersion(models.Model):
    """Names an immutable folder of weights. Exactly one is active."""

    class Origin(models.TextChoices):
        SHIPPED = "shipped", "Shipped with Heed"
        TRAINED = "trained", "Learned from your decisions"
        ADDED = "added", "A starter that an admin added"

    name = models.SlugField(max_length=40, unique=True)
    origin = models.CharField(max_length=10, choices=Origin)
    starter = models.CharField(max_length=128, help_text="The fingerprint of its starter.")
    parent = models.ForeignKey(
        "self", null=True, blank=True, on_delete=models.PROTECT, related_name="+"
    )
    active = models.BooleanField(default=False)
    report = models.JSONField(default=dict, blank=True, help_text="What the gate did, and why.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["active"], condition=Q(active=True), name="one_active_model_version"
            ),
        )

    def __str__(self) -> str:
        return self.name


class TrainingRun(models.Model):
    """One retraining. While it runs, its process renews the lease."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting to start"
        RUNNING = "running", "Training"
        PROMOTED = "promoted", "A new version serves"
        UNCHANGED = "unchanged", "The model is unchanged"
        FAILED = "failed", "Failed"

    class Trigger(models.TextChoices):
        COMMAND = "command", "The command line"
        BUTTON = "button", "The Retrain button"
        SCHEDULE = "schedule", "The schedule"

    OPEN = (State.WAITING, State.RUNNING)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    trigger = models.CharField(max_length=10, choices=Trigger)
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    requested_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    message = models.TextField(blank=True, help_text="The step under way, then the outcome.")
    labels_digest = models.CharField(
        max_length=64, blank=True, help_text="Tells the schedule whether anything has changed."
    )
    report = models.JSONField(default=dict, blank=True)
    version = models.OneToOneField(
        ModelVersion, null=True, blank=True, on_delete=models.PROTECT, related_name="run"
    )

    class Meta:
        constraints = (
            # One may wait behind the one that runs, since it will see newer decisions.
            models.UniqueConstraint(
                fields=["state"],
                condition=Q(state__in=["waiting", "running"]),
                name="one_training_run_per_open_state",
            ),
        )

    def __str__(self) -> str:
        return f"Training run {self.pk}"


class TrainingSchedule(models.Model):
    """The install's one schedule."""

    class Every(models.IntegerChoices):
        NEVER = 0, "Only when asked"
        HOUR = 1, "Every hour"
        SIX_HOURS = 6, "Every six hours"
        DAY = 24, "Every day"
        WEEK = 168, "Every week"

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    every_hours = models.PositiveSmallIntegerField(choices=Every, default=Every.SIX_HOURS)
    last_due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.CheckConstraint(condition=Q(id=1), name="one_training_schedule"),)

    def __str__(self) -> str:
        return self.get_every_hours_display()

    @property
    def next_due_at(self) -> datetime | None:
        return self.last_due_at + timedelta(hours=self.every_hours) if self.every_hours else None


class CachedReading(models.Model):
    """What a starter made of a revision. It is derived from the text, so erasure deletes it."""

    revision = models.ForeignKey(
        "moderation.Revision", on_delete=models.CASCADE, related_name="cached_readings"
    )
    starter = models.CharField(max_length=128)
    reasons = models.JSONField()
    disturbing = models.FloatField()
    signals = models.BinaryField()
    embedding = models.BinaryField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["revision", "starter"], name="one_cached_reading_per_starter"
            ),
        )

    def __str__(self) -> str:
        return f"Reading of revision {self.revision_id}"
