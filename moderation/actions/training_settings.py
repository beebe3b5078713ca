"""An admin's say in learning: when it runs, for how long, with which model and on what copies."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from mlcore.augment.recipe import Recipe
from mlcore.learning.plan import AUGMENTATION, CHOICES
from moderation.access import Visitor, require
from moderation.actions.audit import audit
from moderation.actions.locks import lock_install
from moderation.models import Reason, Role, TrainingSchedule, User
from moderation.queries.learning import training_schedule
from moderation.refusals import Refused


def set_schedule(*, actor: Visitor, **settings: int) -> None:
    """Takes any of `every_hours`, `sooner_after` and `budget_minutes`."""
    user = require(actor, Role.ADMIN)
    offered = {
        "every_hours": TrainingSchedule.Every.values,
        "sooner_after": TrainingSchedule.Sooner.values,
        "budget_minutes": TrainingSchedule.Budget.values,
    }
    for name, value in settings.items():
        if value not in offered[name]:
            raise Refused(name, "Choose one of the options in the list.")
    _save("training.scheduled", settings, user)


def set_augmentation(*, actor: Visitor, mode: str, recipe: Recipe) -> None:
    user = require(actor, Role.ADMIN)
    if mode not in AUGMENTATION:
        raise Refused("mode", "Choose one of the options in the list.")
    if mode == "fixed" and not recipe.copies:
        raise Refused("mode", "That makes no copies. Give a change an α and an n, or choose Off.")
    steps = [asdict(step) for step in recipe.steps]
    settings = {"augmentation": mode, "augmentation_steps": steps, "synonyms": recipe.synonyms}
    _save("training.augmentation", settings, user)


@transaction.atomic
def pin_reason(*, actor: Visitor, reason: Reason, choice: str) -> None:
    """From the next full run, which still puts that kind of model through the gate."""
    user = require(actor, Role.ADMIN)
    if choice not in CHOICES:
        raise Refused("choice", "Choose one of the models in the list.")
    lock_install()
    row = Reason.objects.filter(pk=reason.pk)
    if (before := row.get().pin) != choice:
        row.update(pin=choice)
        audit("reason.pinned", reason, actor=user, before={"pin": before}, after={"pin": choice})


@transaction.atomic
def _save(action: str, settings: dict[str, Any], user: User) -> None:
    lock_install()
    schedule = training_schedule()
    after = {name: new for name, new in settings.items() if new != getattr(schedule, name)}
    if after:
        TrainingSchedule.objects.update(**after)
        before = {name: getattr(schedule, name) for name in after}
        audit(action, schedule, actor=user, before=before, after=after)
