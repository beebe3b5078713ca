"""Care for an author, which is apart from whether their post is published."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from moderation.models.scoring import Priority


class Outcome(models.TextChoices):
    """The safety label: every outcome but the first says that the author needed help."""

    NO_CONCERN = "no-concern", "No concern"
    SUPPORTED = "supported", "Concern: support given"
    REFERRED = "referred", "Concern: referred on"


class Case(models.Model):
    class Cause(models.TextChoices):
        SCORE = "score", "Raised by the model"
        PHRASE = "phrase", "Raised by an unmistakable phrase"
        ESCALATED = "escalated", "Escalated by a moderator"
        REJECTED = "rejected", "Rejected for a safety reason"
        REPORTED = "reported", "Reported by a reader"
        CORRECTED = "corrected", "Found on a second look"

    item = models.ForeignKey("Item", models.CASCADE, related_name="cases")
    # What raised it, whatever the author has written since. The outcome labels this revision.
    revision = models.ForeignKey("Revision", models.CASCADE, related_name="cases")
    assessment = models.ForeignKey("Assessment", models.SET_NULL, null=True, related_name="+")
    policy = models.ForeignKey("Policy", models.PROTECT, related_name="+", db_index=False)
    # Other revisions that gave cause while it was open.
    joined = models.ManyToManyField("Revision", related_name="joined_cases")
    cause = models.CharField(max_length=9, choices=Cause)
    # The most pressing of its revisions', and live once a person has raised or taken it.
    priority = models.SmallIntegerField(choices=Priority, default=Priority.LIVE)
    opened_by = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    opened_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField()
    owner = models.ForeignKey("User", models.PROTECT, null=True, related_name="cases")
    acknowledged_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True, db_index=True)
    outcome = models.CharField(max_length=10, choices=Outcome, default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item"], condition=Q(closed_at__isnull=True), name="case_one_open"
            ),
            models.CheckConstraint(
                condition=Q(closed_at__isnull=True) | ~Q(outcome=""), name="case_ends_in_outcome"
            ),
        ]

    @property
    def is_backlog(self) -> bool:
        return self.priority != Priority.LIVE


class CaseNote(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="notes")
    author = models.ForeignKey("User", models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
