"""Asks for a retraining, sets its schedule, and carries one out."""

from django.db import transaction
from django.utils import timezone

from mlcore.classifiers.posts import Posts
from mlcore.learning.report import Report, Result
from mlcore.learning.retraining import Retraining, reason_to_skip
from mlcore.reader import Progress, Reader
from mlcore.version import Version
from mlcore.version_folder import read_version
from moderation.access import require
from moderation.actions.audit import audit
from moderation.actions.locks import lock_install
from moderation.actions.readings import read_revisions
from moderation.actions.versions import (
    add_version,
    ensure_active_version,
    folder_of,
    models_root,
    promote,
)
from moderation.models import ModelVersion, Role, TrainingRun, TrainingSchedule, User
from moderation.queries.labels import LabelSet, current_labels
from moderation.queries.learning import slug_names, training_schedule
from moderation.refusals import Refused


def request_training(trigger: TrainingRun.Trigger, *, actor: User | None) -> TrainingRun:
    """Joins the run that is already waiting, if there is one."""
    if actor:
        require(actor, Role.ADMIN)
    with transaction.atomic():
        run, created = TrainingRun.objects.get_or_create(
            state=TrainingRun.State.WAITING, defaults={"trigger": trigger, "requested_by": actor}
        )
        if trigger != TrainingRun.Trigger.SCHEDULE:
            # The schedule's run would skip work that a person has now asked for.
            if not created and run.trigger == TrainingRun.Trigger.SCHEDULE:
                TrainingRun.objects.filter(pk=run.pk).update(trigger=trigger, requested_by=actor)
            audit("training.requested", run, actor=actor)
    return run


def set_schedule(every_hours: int, *, actor: User) -> None:
    require(actor, Role.ADMIN)
    if every_hours not in TrainingSchedule.Every.values:
        raise Refused("invalid_schedule", "Choose one of the schedules that are offered.")
    with transaction.atomic():
        lock_install()
        schedule = training_schedule()
        before, after = {"every_hours": schedule.every_hours}, {"every_hours": every_hours}
        if before != after:
            TrainingSchedule.objects.update(every_hours=every_hours)
            audit("training.scheduled", schedule, actor=actor, before=before, after=after)


def train(run: TrainingRun, progress: Progress) -> None:
    """Does the work of a claimed run and records its outcome. An error changes nothing."""
    parent = ensure_active_version()
    active = read_version(folder_of(parent))
    progress("Gathering decisions")
    labels = current_labels()
    if run.trigger == TrainingRun.Trigger.SCHEDULE and labels.digest == _last_digest():
        message = f"No label has changed since the last run, so {parent.name} keeps serving."
        finish(run, TrainingRun.State.UNCHANGED, message, labels_digest=labels.digest)
        return

    skipped = [reason_to_skip(active, slug, each) for slug, each in labels.by_slug.items()]
    version, report = active, Report([finding for finding in skipped if finding])
    if not all(skipped):
        reader = Reader.load(models_root(), active.footing, threads=1, progress=progress)
        version, report, _ = learn(active, reader, labels, progress)

    outcome = {"labels_digest": labels.digest, "report": report.to_json()}
    if not report.slugs(Result.PASSED, Result.PROVISIONAL):
        message = f"{_why_unchanged(report)}, so {parent.name} keeps serving."
        finish(run, TrainingRun.State.UNCHANGED, message, **outcome)
        return
    with transaction.atomic():
        row = add_version(version, report, ModelVersion.Origin.TRAINED, parent=parent)
        promote(row, actor=run.requested_by)
        message = f"{row.name} passed the gate and now serves. Waiting posts are scored again."
        if not finish(run, TrainingRun.State.PROMOTED, message, version=row, **outcome):
            raise Refused("lease_lost", "The run was given up for dead before it finished.")


def learn(
    base: Version, reader: Reader, labels: LabelSet, progress: Progress
) -> tuple[Version, Report, Posts]:
    """The version that the labels make of `base`, with the labelled posts as it reads them."""
    posts = read_revisions(labels.revision_ids, reader, base.footing.key, progress)
    names = slug_names()
    retraining = Retraining(base, posts, reader.starter.ensemble, labels.safety_thresholds)
    version, report = retraining.run(labels.by_slug, lambda s: progress(f"Learning: {names[s]}"))
    return version, report, posts


def finish(run: TrainingRun, state: TrainingRun.State, message: str, **outcome: object) -> bool:
    """False if the run had ended already."""
    running = TrainingRun.objects.filter(pk=run.pk, state=TrainingRun.State.RUNNING)
    return bool(running.update(state=state, message=message, finished_at=timezone.now(), **outcome))


def _last_digest() -> str | None:
    completed = TrainingRun.objects.exclude(labels_digest="").order_by("-id")
    return completed.values_list("labels_digest", flat=True).first()


def _why_unchanged(report: Report) -> str:
    if report.slugs(Result.FAILED):
        return "Nothing passed the gate"
    if report.slugs(Result.UNCHANGED):
        return "There is nothing new to learn"
    return "There are too few decisions to learn from"
