"""Work for people, and what they decided."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

OPEN = Q(closed_at__isnull=True)


class Lane(models.TextChoices):
    QUEUE = "queue"
    URGENT = "urgent"
    ESSAYS = "essays"


class Order(models.TextChoices):
    PRIORITY = "priority", "Priority"
    LIKELIEST_REJECTED = "likeliest-rejected", "Likeliest to be rejected"
    LEAST_CERTAIN = "least-certain", "Least certain"
    LIKELIEST_FINE = "likeliest-fine", "Likeliest fine"
    OLDEST = "oldest", "Oldest"


class Review(models.Model):
    """It never changes revision or lane, so its id names exactly what a person saw."""

    class Kind(models.TextChoices):
        FIRST = "first"
        AUDIT = "audit"
        SECOND = "second"
        REPORT = "report"
        APPEAL = "appeal"

    class Ending(models.TextChoices):
        DECIDED = "decided"
        EDITED = "edited"
        RAISED = "raised"
        RELEASED = "released"

    revision = models.ForeignKey("Revision", models.CASCADE, related_name="reviews")
    kind = models.CharField(max_length=6, choices=Kind, default=Kind.FIRST)
    lane = models.CharField(max_length=6, choices=Lane)
    arrived_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=8, choices=Ending, default="")

    # The two inputs of routing. The model version is repeated so that an index finds stale work.
    assessment = models.ForeignKey("Assessment", models.SET_NULL, null=True, related_name="+")
    model_version = models.ForeignKey(
        "ModelVersion", models.PROTECT, null=True, related_name="+", db_index=False
    )
    policy = models.ForeignKey("Policy", models.PROTECT, related_name="+", db_index=False)

    # Its outcome: see `moderation.routing.Route`.
    suggested = models.CharField(max_length=80, default="")
    risk = models.FloatField()
    certainty = models.FloatField()
    # Arrival less a bonus for the score, so waiting raises a post's place with no updates.
    sort_key = models.DateTimeField()

    leased_by = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    leased_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["revision", "kind"], condition=OPEN, name="review_one_open"
            )
        ]
        indexes = [
            models.Index(fields=["lane", "sort_key", "id"], condition=OPEN, name="review_priority"),
            models.Index(fields=["lane", "risk", "id"], condition=OPEN, name="review_risk"),
            models.Index(fields=["lane", "certainty", "id"], condition=OPEN, name="review_doubt"),
            models.Index(fields=["lane", "arrived_at", "id"], condition=OPEN, name="review_age"),
            # Ends in closed_at because SQLite otherwise visits each row to count it.
            models.Index(
                fields=["lane", "model_version", "closed_at"], condition=OPEN, name="review_version"
            ),
            models.Index(fields=["policy"], condition=OPEN, name="review_policy"),
        ]


class Verdict(models.TextChoices):
    ACCEPT = "accept"
    REDACT = "redact"
    REJECT = "reject"
    ESCALATE = "escalate"


class Decision(models.Model):
    """Append-only. `Revision.decision` points to the one that stands."""

    class Origin(models.TextChoices):
        PERSON = "person"
        AUTOMATIC = "automatic"
        IMPORT = "import"
        API = "api"

    revision = models.ForeignKey("Revision", models.CASCADE, related_name="decisions")
    verdict = models.CharField(max_length=8, choices=Verdict)
    reasons = models.ManyToManyField("Reason", related_name="decisions")
    origin = models.CharField(max_length=9, choices=Origin)
    actor = models.ForeignKey("User", models.PROTECT, null=True, related_name="decisions")
    decided_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Gives the reasons in force, for which an accept is a negative label.
    policy = models.ForeignKey("Policy", models.PROTECT, related_name="+", db_index=False)

    # How the post came before the person. Proofs depend on these, and none can be rebuilt later.
    review = models.OneToOneField(Review, models.SET_NULL, null=True, related_name="decision")
    order = models.CharField(max_length=20, choices=Order, default="")
    chance = models.FloatField(default=1.0)
    assessment = models.ForeignKey("Assessment", models.SET_NULL, null=True, related_name="+")
    blind = models.BooleanField(default=False)
