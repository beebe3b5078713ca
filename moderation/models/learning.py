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
    learned = models.JSONField(
        default=dict,
        help_text="By slug, the finding on the model that it serves, new or inherited.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    chosen_at = models.DateTimeField(null=True, help_text="When an admin last switched to it.")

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
        CANCELLED = "cancelled", "Cancelled"

    class Trigger(models.TextChoices):
        COMMAND = "command", "The command line"
        BUTTON = "button", "The Retrain button"
        SCHEDULE = "schedule", "The schedule"
        DECISIONS = "decisions", "New decisions"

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
    tallies = models.JSONField(null=True, help_text="By slug, the labels that it found.")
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

    @property
    def is_quick(self) -> bool:
        """It trains quick heads only."""
        return self.trigger == self.Trigger.DECISIONS

    @property
    def seconds(self) -> int:
        """How long it took, or has taken so far."""
        now = timezone.now()
        return int(((self.finished_at or now) - (self.started_at or now)).total_seconds())


class LatestAttempt(models.Model):
    """The last model that was trained for a reason, whether or not it passed the gate."""

    slug = models.CharField(max_length=80, unique=True)
    run = models.ForeignKey(TrainingRun, on_delete=models.CASCADE, related_name="+")
    finding = models.JSONField()

    def __str__(self) -> str:
        return self.slug


class TrainingSchedule(models.Model):
    """The install's one schedule, with the settings that hold for every run."""

    class Every(models.IntegerChoices):
        NEVER = 0, "Only when asked"
        HOUR = 1, "Every hour"
        SIX_HOURS = 6, "Every six hours"
        DAY = 24, "Every day"
        WEEK = 168, "Every week"

    class Sooner(models.IntegerChoices):
        NEVER = 0, "No quick updates"
        FEW = 20, "After 20 decisions"
        SOME = 100, "After 100 decisions"
        MANY = 500, "After 500 decisions"

    class Budget(models.IntegerChoices):
        TWO_MINUTES = 2, "2 minutes"
        TEN_MINUTES = 10, "10 minutes"
        HALF_AN_HOUR = 30, "30 minutes"
        HOUR = 60, "1 hour"
        FOUR_HOURS = 240, "4 hours"

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    every_hours = models.PositiveSmallIntegerField(choices=Every, default=Every.SIX_HOURS)
    last_due_at = models.DateTimeField(default=timezone.now)
    sooner_after = models.PositiveSmallIntegerField(choices=Sooner, default=Sooner.FEW)
    budget_minutes = models.PositiveSmallIntegerField(choices=Budget, default=Budget.TEN_MINUTES)
    # See `mlcore.learning.plan.Plan` and `mlcore.augment.recipe.Recipe`.
    augmentation = models.CharField(max_length=10, default="auto")
    augmentation_steps = models.JSONField(default=list)
    synonyms = models.CharField(max_length=10, default="wordnet")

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
