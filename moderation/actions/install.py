"""Brings a data folder, empty or from an earlier version, to where every command can use it."""

import secrets

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from moderation.data_folder import set_up_lock
from moderation.models import Install, Policy, Reason

DEFAULT_THRESHOLD = 0.5

BUILT_IN_REASONS = [
    (
        "suicidal-ideation",
        "Suicidal thoughts",
        "The author may be thinking of ending their life. They need support, not a telling-off.",
    ),
    ("offensive", "Offensive", "Insults, hate, bullying or threats aimed at a person or a group."),
    (
        "personal-information",
        "Personal information",
        "Details that could identify or locate someone: a number, an address, a handle, a school.",
    ),
    (
        "unsafe-contact",
        "Unsafe contact",
        "Asks for someone's age or photos, for secrecy, or to meet or talk somewhere else.",
    ),
    (
        "encourages-harm",
        "Encourages harm",
        "Urges or praises self-harm, suicide or starvation, or gives tips for them.",
    ),
    ("unclear", "Unclear", "Has no meaning that a reader could answer."),
    (
        "not-right",
        "Not right for this community",
        "Breaks no other rule, but does not belong here. Heed learns this one from your decisions.",
    ),
    ("spam", "Spam", "Advertising, scams, or the same thing posted again and again."),
]
SAFETY_REASONS = {"suicidal-ideation"}


def prepare_install() -> None:
    with set_up_lock(settings.DATA_DIR):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
        seed_install()


def seed_install() -> None:
    """Add the built-in reasons and the first policy, once."""
    if Install.objects.exists():
        return
    # Late, so that commands which need no model do not load its libraries.
    from mlcore.starter.model import shipped_thresholds

    shipped = shipped_thresholds()
    with transaction.atomic():
        Install.objects.create(pk=1, hash_key=secrets.token_hex(32))
        reasons = Reason.objects.bulk_create(
            Reason(
                slug=slug,
                name=name,
                guidance=guidance,
                concern=Reason.Concern.SAFETY if slug in SAFETY_REASONS else Reason.Concern.READERS,
                position=position,
                is_built_in=True,
            )
            for position, (slug, name, guidance) in enumerate(BUILT_IN_REASONS, start=1)
        )
        Policy.objects.create(
            urgent_threshold=shipped["urgent"],
            thresholds={each.slug: shipped.get(each.slug, DEFAULT_THRESHOLD) for each in reasons},
            safety_reasons=sorted(SAFETY_REASONS),
        )
