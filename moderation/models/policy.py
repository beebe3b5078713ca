"""What a community withholds, and from what score."""

from django.db import models
from django.utils import timezone


class Reason(models.Model):
    class Concern(models.TextChoices):
        READERS = "readers", "Harm to readers"
        SAFETY = "safety", "The author's safety"

    # Never changes: assessments, policies and model versions refer to a reason by it.
    slug = models.SlugField(max_length=80, unique=True, allow_unicode=True)
    name = models.CharField(max_length=80)
    guidance = models.TextField(blank=True)
    concern = models.CharField(max_length=7, choices=Concern, default=Concern.READERS)
    # The kind of model that an admin chose for it: one of `mlcore.learning.plan.CHOICES`.
    pin = models.CharField(max_length=10, default="auto")
    position = models.PositiveIntegerField()
    is_built_in = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.name


class Policy(models.Model):
    """Immutable. A change adds a row, and the newest row is in force."""

    class Mode(models.TextChoices):
        ASSIST = "assist"

    mode = models.CharField(max_length=10, choices=Mode, default=Mode.ASSIST)
    urgent_threshold = models.FloatField()
    # By slug, the probability from which a reason is suggested. Its keys are the reasons in force.
    thresholds = models.JSONField()
    # The slugs of the reasons that concern the author's safety.
    safety_reasons = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    created_by = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
