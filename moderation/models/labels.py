"""Labels that the model doubts, and what people made of them on a second look."""

from django.db import models
from django.utils import timezone

from moderation.models.policy import Reason


class Dispute(models.Model):
    """A label that a model which never saw the post is sure is wrong. Each run replaces them."""

    reason = models.ForeignKey("Reason", models.CASCADE, related_name="+")
    revision = models.ForeignKey("Revision", models.CASCADE, related_name="+")
    positive = models.BooleanField(help_text="The person's label.")
    probability = models.FloatField()


class LabelFix(models.Model):
    """Append-only, and the latest stands. It changes what is learned, never what is published."""

    reason = models.ForeignKey("Reason", models.PROTECT, related_name="+")
    revision = models.ForeignKey("Revision", models.CASCADE, related_name="label_fixes")
    # It counts only while this decision stands. Null where a case's outcome is the only label.
    decision = models.ForeignKey("Decision", models.CASCADE, null=True, related_name="+")
    # Equal where the person looked again and kept the label.
    was_positive = models.BooleanField()
    positive = models.BooleanField()
    actor = models.ForeignKey("User", models.PROTECT, related_name="+")
    fixed_at = models.DateTimeField(default=timezone.now, db_index=True)

    @property
    def opens_case(self) -> bool:
        """A crisis that was missed is first of all an author who may still need help."""
        is_for_safety = self.reason.concern == Reason.Concern.SAFETY
        return is_for_safety and self.positive and not self.was_positive
