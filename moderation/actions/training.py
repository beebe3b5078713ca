"""Asks for a retraining, cancels one, and carries one out."""

import shutil
from dataclasses import asdict
from hashlib import sha256

from django.db import transaction
from django.utils import timezone

from mlcore.classifiers.posts import Posts
from mlcore.learning.plan import Plan
from mlcore.learning.report import Report, Result
from mlcore.learning.retraining import Retraining, reason_to_skip
from mlcore.reader import Progress, Reader
from mlcore.version import Version
from mlcore.version_folder import read_version
from moderation.access import Visitor, require
from moderation.actions.audit import audit
from moderation.actions.findings import learned_after, record_attempts
from moderation.actions.readings import read_revisions
from moderation.actions.versions import (
    add_version,
    ensure_active_version,
    folder_of,
    models_root,
    promote,
)
from moderation.models import ModelVersion, Role, TrainingRun, User
from moderation.queries.labels import LabelSet, current_labels
from moderation.queries.learning import slug_names, training_plan
from moderation.queries.tallies import Tallies
from moderation.refusals import Refused

KEEPS_SERVING = "The active model keeps serving."
ROOM_MB = 300
"""Training leaves this much of the disk to the database, which has posts to store."""

State, Trigger = TrainingRun.State, TrainingRun.Trigger
_THOROUGHNESS: dict[str, int] = {
    Trigger.DECISIONS: 0,
    Trigger.SCHEDULE: 1,
    Trigger.BUTTON: 2,
    Trigger.COMMAND: 2,
}


def request_training(trigger: TrainingRun.Trigger, *, actor: User | None) -> TrainingRun:
    """Joins the run that is already waiting, if there is one."""
    if actor:
        require(actor, Role.ADMIN)
    with transaction.atomic():
        run, _ = TrainingRun.objects.get_or_create(
            state=State.WAITING, defaults={"trigger": trigger, "requested_by": actor}
        )
        # A quick run would leave out work that the schedule wants, and that, what a person wants.
        if _THOROUGHNESS[trigger] > _THOROUGHNESS[run.trigger]:
            run.trigger, run.requested_by = trigger, actor
            run.save(update_fields=["trigger", "requested_by"])
        if trigger in (Trigger.BUTTON, Trigger.COMMAND):
            audit("training.requested", run, actor=actor)
    return run


@transaction.atomic
def cancel_training(run_id: int, *, actor: Visitor) -> None:
    """Nothing of it can serve from this moment. Its process ends at its next heartbeat."""
    user = require(actor, Role.ADMIN)
    message = f"Cancelled by {user}. {KEEPS_SERVING}"
    still_open = TrainingRun.objects.filter(pk=run_id, state__in=TrainingRun.OPEN)
    if not still_open.update(state=State.CANCELLED, message=message, finished_at=timezone.now()):
        raise Refused("ended", "That retraining had already ended, so it was not cancelled.")
    audit("training.cancelled", TrainingRun.objects.get(pk=run_id), actor=user)


def train(run: TrainingRun, progress: Progress) -> None:
    """Does the work of a claimed run and records its outcome. An error changes nothing."""
    parent = ensure_active_version()
    active = read_version(folder_of(parent))
    progress("Gathering decisions")
    labels, plan = current_labels(), training_plan(quick_only=run.is_quick)
    digest = _digest(labels, plan)
    if run.trigger == Trigger.SCHEDULE and digest == _last_digest():
        message = f"No label has changed since the last run, so {parent.name} keeps serving."
        finish(run, State.UNCHANGED, message)
        return
    TrainingRun.objects.filter(pk=run.pk).update(tallies=asdict(Tallies.of(labels))["by_slug"])

    skipped = [reason_to_skip(active, slug, each, plan) for slug, each in labels.by_slug.items()]
    version, report = active, Report([finding for finding in skipped if finding])
    if not all(skipped):
        _require_room()
        reader = Reader.load(models_root(), active.footing, threads=1, progress=progress)
        version, report, _ = learn(active, reader, labels, plan, progress)
        _require_room()

    with transaction.atomic():
        state, new = State.UNCHANGED, None
        message = f"{_why_unchanged(report)}, so {parent.name} keeps serving."
        learned = learned_after(report, parent.learned)
        if report.slugs(Result.PASSED, Result.PROVISIONAL):
            origin = ModelVersion.Origin.TRAINED
            new = add_version(version, report, origin, parent=parent, learned=learned)
            promote(new, actor=run.requested_by)
            state = State.PROMOTED
            message = f"{new.name} passed the gate and now serves. Waiting posts are scored again."
        else:
            ModelVersion.objects.filter(pk=parent.pk).update(learned=learned)
        record_attempts(run, report, labels.revision_ids)
        outcome = {"version": new, "labels_digest": digest, "report": report.to_json()}
        if not finish(run, state, message, **outcome):
            raise Refused("ended", "The run was cancelled or given up before it finished.")


def learn(
    base: Version,
    reader: Reader,
    labels: LabelSet,
    plan: Plan,
    progress: Progress,
) -> tuple[Version, Report, Posts]:
    """The version that the labels make of `base`, with the labelled posts as it reads them."""
    posts = read_revisions(labels.revision_ids, reader, base.footing.key, progress)
    names = slug_names()
    retraining = Retraining(
        base,
        posts,
        reader.starter.ensemble,
        labels.safety_thresholds,
        plan=plan,
        thresholds=labels.thresholds,
    )
    version, report = retraining.run(
        labels.by_slug, lambda slug: progress(f"Learning “{names[slug]}”"), progress
    )
    return version, report, posts


def finish(run: TrainingRun, state: TrainingRun.State, message: str, **outcome: object) -> bool:
    """False if the run had ended already."""
    running = TrainingRun.objects.filter(pk=run.pk, state=State.RUNNING)
    return bool(running.update(state=state, message=message, finished_at=timezone.now(), **outcome))


def _require_room() -> None:
    free = shutil.disk_usage(models_root()).free // 10**6
    if free < ROOM_MB:
        raise Refused(
            "disk_full",
            f"The disk is nearly full, with {free} MB free of the {ROOM_MB} MB that Heed keeps "
            "for new posts. Free some space, then retrain.",
        )


def _digest(labels: LabelSet, plan: Plan) -> str:
    settings = [plan.digest(slug) for slug in sorted(labels.by_slug) if len(labels.by_slug[slug])]
    return sha256(repr((labels.digest, settings, plan.seconds)).encode()).hexdigest()


def _last_digest() -> str | None:
    """A quick run's never equals a full one's, so the schedule always follows one up."""
    completed = TrainingRun.objects.exclude(labels_digest="").order_by("-id")
    return completed.values_list("labels_digest", flat=True).first()


def _why_unchanged(report: Report) -> str:
    if report.slugs(Result.FAILED):
        return "Nothing passed the gate"
    if report.slugs(Result.UNCHANGED):
        return "There is nothing new to learn"
    return "There are too few decisions to learn from"
