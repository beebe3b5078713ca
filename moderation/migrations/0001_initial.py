import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("is_active", models.BooleanField(default=True)),
                ("is_moderator", models.BooleanField(default=False)),
                ("is_responder", models.BooleanField(default=False)),
                ("is_admin", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Assessment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reasons", models.JSONField()),
                ("disturbing", models.FloatField()),
                ("unread", models.BooleanField()),
                ("passages", models.JSONField()),
                ("raised_by", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("is_current", models.BooleanField(default=True)),
                ("received_at", models.DateTimeField()),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Live"),
                            (1, "Batch"),
                            (2, "Import"),
                            (3, "Rescore"),
                            (4, "Past"),
                        ],
                        default=0,
                    ),
                ),
                (
                    "scoring",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("scored", "Scored"),
                            ("unscored", "Unscored"),
                            ("unread", "Unread"),
                        ],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                (
                    "publication",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("accepted", "Accepted"),
                            ("redacted", "Redacted"),
                            ("rejected", "Rejected"),
                        ],
                        default="pending",
                        max_length=8,
                    ),
                ),
                (
                    "assessment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.assessment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("accept", "Accept"),
                            ("redact", "Redact"),
                            ("reject", "Reject"),
                            ("escalate", "Escalate"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("person", "Person"),
                            ("automatic", "Automatic"),
                            ("import", "Import"),
                            ("api", "Api"),
                        ],
                        max_length=9,
                    ),
                ),
                (
                    "decided_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "order",
                    models.CharField(
                        choices=[
                            ("priority", "Priority"),
                            ("likeliest-rejected", "Likeliest to be rejected"),
                            ("least-certain", "Least certain"),
                            ("likeliest-fine", "Likeliest fine"),
                            ("oldest", "Oldest"),
                        ],
                        default="",
                        max_length=20,
                    ),
                ),
                ("chance", models.FloatField(default=1.0)),
                ("blind", models.BooleanField(default=False)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Install",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hash_key", models.CharField(max_length=64)),
                ("set_up_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=255)),
                ("author", models.CharField(default="", max_length=255)),
                ("parent", models.CharField(default="", max_length=255)),
                ("link", models.URLField(default="", max_length=2000)),
                ("posted_at", models.DateTimeField(null=True)),
                ("received_at", models.DateTimeField()),
                ("group", models.CharField(max_length=32)),
                (
                    "split",
                    models.CharField(
                        choices=[("learn", "Learn"), ("check", "Check")], max_length=5
                    ),
                ),
                ("is_example", models.BooleanField(default=False)),
                ("restricted", models.BooleanField(default=False)),
                ("erased_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Reason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, max_length=80, unique=True)),
                ("name", models.CharField(max_length=80)),
                ("guidance", models.TextField(blank=True)),
                (
                    "concern",
                    models.CharField(
                        choices=[("readers", "Harm to readers"), ("safety", "The author's safety")],
                        default="readers",
                        max_length=7,
                    ),
                ),
                ("pin", models.CharField(default="auto", max_length=10)),
                ("position", models.PositiveIntegerField()),
                ("is_built_in", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("retired_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="ScorerStatus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("loading", "Loading"),
                            ("ready", "Ready"),
                            ("unavailable", "Unavailable"),
                        ],
                        max_length=11,
                    ),
                ),
                ("detail", models.TextField(default="")),
                ("reported_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("moderates", "Moderates"), ("screens", "Screens")],
                        default="moderates",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("score", "Raised by the model"),
                            ("phrase", "Raised by an unmistakable phrase"),
                            ("escalated", "Escalated by a moderator"),
                            ("rejected", "Rejected for a safety reason"),
                            ("reported", "Reported by a reader"),
                            ("corrected", "Found on a second look"),
                        ],
                        max_length=9,
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Live"),
                            (1, "Batch"),
                            (2, "Import"),
                            (3, "Rescore"),
                            (4, "Past"),
                        ],
                        default=0,
                    ),
                ),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("deadline", models.DateTimeField()),
                ("acknowledged_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("no-concern", "No concern"),
                            ("supported", "Concern: support given"),
                            ("referred", "Concern: referred on"),
                        ],
                        default="",
                        max_length=10,
                    ),
                ),
                (
                    "assessment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.assessment",
                    ),
                ),
                (
                    "closed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "opened_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cases",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "joined",
                    models.ManyToManyField(related_name="joined_cases", to="moderation.revision"),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="moderation.revision",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="moderation.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CaseNote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="moderation.case",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="assessment",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assessments",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="decision",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="moderation.decision",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="assessment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="moderation.assessment",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="decisions",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="item",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="revisions",
                to="moderation.item",
            ),
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(max_length=40, unique=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("shipped", "Shipped with Heed"),
                            ("trained", "Learned from your decisions"),
                            ("added", "A starter that an admin added"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "starter",
                    models.CharField(help_text="The fingerprint of its starter.", max_length=128),
                ),
                ("active", models.BooleanField(default=False)),
                (
                    "report",
                    models.JSONField(
                        blank=True, default=dict, help_text="What the gate did, and why."
                    ),
                ),
                (
                    "learned",
                    models.JSONField(
                        default=dict,
                        help_text="By slug, the finding on the model that it serves, new or inherited.",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "chosen_at",
                    models.DateTimeField(help_text="When an admin last switched to it.", null=True),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.modelversion",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="assessment",
            name="model_version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.modelversion",
            ),
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[("assist", "Assist")], default="assist", max_length=10
                    ),
                ),
                ("urgent_threshold", models.FloatField()),
                ("thresholds", models.JSONField()),
                ("safety_reasons", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="decision",
            name="policy",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.policy",
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="policy",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.policy",
            ),
        ),
        migrations.CreateModel(
            name="LabelFix",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("was_positive", models.BooleanField()),
                ("positive", models.BooleanField()),
                (
                    "fixed_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.decision",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="label_fixes",
                        to="moderation.revision",
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.reason",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dispute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("positive", models.BooleanField(help_text="The person's label.")),
                ("probability", models.FloatField()),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.revision",
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.reason",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="decision",
            name="reasons",
            field=models.ManyToManyField(related_name="decisions", to="moderation.reason"),
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("first", "First"),
                            ("audit", "Audit"),
                            ("second", "Second"),
                            ("report", "Report"),
                            ("appeal", "Appeal"),
                        ],
                        default="first",
                        max_length=6,
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        choices=[("queue", "Queue"), ("urgent", "Urgent"), ("essays", "Essays")],
                        max_length=6,
                    ),
                ),
                ("arrived_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "ending",
                    models.CharField(
                        choices=[
                            ("decided", "Decided"),
                            ("edited", "Edited"),
                            ("raised", "Raised"),
                            ("released", "Released"),
                        ],
                        default="",
                        max_length=8,
                    ),
                ),
                ("suggested", models.CharField(default="", max_length=80)),
                ("risk", models.FloatField()),
                ("certainty", models.FloatField()),
                ("sort_key", models.DateTimeField()),
                ("leased_until", models.DateTimeField(null=True)),
                (
                    "assessment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.assessment",
                    ),
                ),
                (
                    "leased_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "model_version",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.modelversion",
                    ),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.policy",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="moderation.revision",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="decision",
            name="review",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="decision",
                to="moderation.review",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="source",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="items",
                to="moderation.source",
            ),
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("prefix", models.CharField(max_length=12)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="keys",
                        to="moderation.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainingRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting to start"),
                            ("running", "Training"),
                            ("promoted", "A new version serves"),
                            ("unchanged", "The model is unchanged"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("command", "The command line"),
                            ("button", "The Retrain button"),
                            ("schedule", "The schedule"),
                            ("decisions", "New decisions"),
                        ],
                        max_length=10,
                    ),
                ),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("lease_until", models.DateTimeField(blank=True, null=True)),
                (
                    "message",
                    models.TextField(blank=True, help_text="The step under way, then the outcome."),
                ),
                (
                    "tallies",
                    models.JSONField(help_text="By slug, the labels that it found.", null=True),
                ),
                (
                    "labels_digest",
                    models.CharField(
                        blank=True,
                        help_text="Tells the schedule whether anything has changed.",
                        max_length=64,
                    ),
                ),
                ("report", models.JSONField(blank=True, default=dict)),
                (
                    "requested_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run",
                        to="moderation.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LatestAttempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.CharField(max_length=80, unique=True)),
                ("finding", models.JSONField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.trainingrun",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainingSchedule",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "every_hours",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Only when asked"),
                            (1, "Every hour"),
                            (6, "Every six hours"),
                            (24, "Every day"),
                            (168, "Every week"),
                        ],
                        default=6,
                    ),
                ),
                ("last_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "sooner_after",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "No quick updates"),
                            (20, "After 20 decisions"),
                            (100, "After 100 decisions"),
                            (500, "After 500 decisions"),
                        ],
                        default=20,
                    ),
                ),
                (
                    "budget_minutes",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (2, "2 minutes"),
                            (10, "10 minutes"),
                            (30, "30 minutes"),
                            (60, "1 hour"),
                            (240, "4 hours"),
                        ],
                        default=10,
                    ),
                ),
                ("augmentation", models.CharField(default="auto", max_length=10)),
                ("augmentation_steps", models.JSONField(default=list)),
                ("synonyms", models.CharField(default="wordnet", max_length=10)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("id", 1)), name="one_training_schedule"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("action", models.CharField(max_length=40)),
                ("target_type", models.CharField(max_length=40)),
                ("target_id", models.BigIntegerField()),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
                ("gesture", models.UUIDField(default=uuid.uuid4)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["target_type", "target_id"], name="audit_by_target")
                ],
            },
        ),
        migrations.CreateModel(
            name="Content",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="content",
                        serialize=False,
                        to="moderation.revision",
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("likeness", models.CharField(max_length=32)),
                ("is_edit", models.BooleanField(default=False)),
                ("text", models.TextField()),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("is_edit", True)),
                        fields=["likeness"],
                        name="content_edits",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ScoringTask",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="scoring_task",
                        serialize=False,
                        to="moderation.revision",
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Live"),
                            (1, "Batch"),
                            (2, "Import"),
                            (3, "Rescore"),
                            (4, "Past"),
                        ]
                    ),
                ),
                ("late_at", models.DateTimeField(null=True)),
                ("attempts", models.SmallIntegerField(default=0)),
                ("leased_until", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["priority", "revision"], name="task_order"),
                    models.Index(
                        condition=models.Q(("late_at__isnull", False)),
                        fields=["late_at"],
                        name="task_late",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="CachedReading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starter", models.CharField(max_length=128)),
                ("reasons", models.JSONField()),
                ("disturbing", models.FloatField()),
                ("signals", models.BinaryField()),
                ("embedding", models.BinaryField()),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cached_readings",
                        to="moderation.revision",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("revision", "starter"), name="one_cached_reading_per_starter"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                fields=("item", "number"), name="revision_numbered_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)),
                fields=("item",),
                name="revision_one_current",
            ),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("active", True)),
                fields=("active",),
                name="one_active_model_version",
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at__isnull", True)),
                fields=("item",),
                name="case_one_open",
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("closed_at__isnull", True),
                    models.Q(("outcome", ""), _negated=True),
                    _connector="OR",
                ),
                name="case_ends_in_outcome",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", True)),
                fields=["lane", "sort_key", "id"],
                name="review_priority",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", True)),
                fields=["lane", "risk", "id"],
                name="review_risk",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", True)),
                fields=["lane", "certainty", "id"],
                name="review_doubt",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", True)),
                fields=["lane", "arrived_at", "id"],
                name="review_age",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", True)),
                fields=["lane", "model_version", "closed_at"],
                name="review_version",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", True)),
                fields=["policy"],
                name="review_policy",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at__isnull", True)),
                fields=("revision", "kind"),
                name="review_one_open",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["source", "author"], name="item_by_author"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("is_example", True)), fields=["id"], name="item_examples"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                fields=("source", "external_id"), name="item_unique_in_source"
            ),
        ),
        migrations.AddConstraint(
            model_name="trainingrun",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["waiting", "running"])),
                fields=("state",),
                name="one_training_run_per_open_state",
            ),
        ),
    ]
