"""What is waiting for the model, and what the model made of it."""

from django.db import models
from django.db.models import Q
from django.utils import timezone


class Assessment(models.Model):
    """Immutable, and free of text: passages are offsets in code points, end exclusive."""

    revision = models.ForeignKey("Revision", models.CASCADE, related_name="assessments")
    model_version = models.ForeignKey(
        "ModelVersion", models.PROTECT, related_name="+", db_index=False
    )
    # {slug: probability}, for the reasons that the version has a model for.
    reasons = models.JSONField()
    disturbing = models.FloatField()
    unread = models.BooleanField()
    # [{"reason", "start", "end"}]
    passages = models.JSONField()
    # [{"name", "label", "strength"}]: the signals behind `disturbing`.
    raised_by = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)


class Priority(models.IntegerChoices):
    """The order in which the model takes its work, and responders take new cases."""

    LIVE = 0
    BATCH = 1
    IMPORT = 2
    RESCORE = 3
    # Decided before it came to Heed. It is scored only to learn from, and is never routed.
    PAST = 4


class ScoringTask(models.Model):
    """Written with the revision and deleted with its assessment, so a crash loses no work."""

    revision = models.OneToOneField(
        "Revision", models.CASCADE, primary_key=True, related_name="scoring_task"
    )
    priority = models.SmallIntegerField(choices=Priority)
    # When the post goes to a person if it is still unscored. Null once it needs no handing over.
    late_at = models.DateTimeField(null=True)
    # Counted before the model runs, since a text that kills the process cannot report it.
    attempts = models.SmallIntegerField(default=0)
    leased_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["priority", "revision"], name="task_order"),
            models.Index(fields=["late_at"], condition=Q(late_at__isnull=False), name="task_late"),
        ]


class ScorerStatus(models.Model):
    """One row, in which the worker tells other processes how scoring is going."""

    class State(models.TextChoices):
        LOADING = "loading"
        READY = "ready"
        UNAVAILABLE = "unavailable"

    state = models.CharField(max_length=11, choices=State)
    detail = models.TextField(default="")
    reported_at = models.DateTimeField()
