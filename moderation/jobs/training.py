"""Training runs as leased rows. Each is done by a child process, so scoring goes on beside it."""

import errno
import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.utils import timezone

from mlcore.assessment import ModelUnavailable
from moderation.actions.training import KEEPS_SERVING, finish, request_training, train
from moderation.models import ModelVersion, Priority, ScoringTask, TrainingRun, TrainingSchedule
from moderation.queries.learning import training_schedule
from moderation.queries.tallies import enough_is_new
from moderation.refusals import Refused

LEASE = timedelta(seconds=60)
HEARTBEAT_SECONDS = 2
"""Also how soon a cancelled run lets go of the processor."""
OVERTIME = timedelta(hours=3)
"""Beyond its budget, which does not count a first reading of the posts or a pinned model."""
REST = timedelta(minutes=2)
"""Before a quick run, so that a burst of decisions makes one version."""
DISK_FULL = errno.ENOSPC
"""The exit status of a child that had no room even to say so."""
NO_ROOM = "The disk is full. Free some space, then retrain."
NEVER = datetime(1970, 1, 1, tzinfo=UTC)

State = TrainingRun.State
logger = logging.getLogger(__name__)
_children: dict[subprocess.Popen[bytes], TrainingRun] = {}


def tick() -> None:
    """The worker's step, about once a second. It never waits for a run."""
    schedule = training_schedule()
    _request_if_due(schedule)
    if _quick_run_is_due(schedule):
        request_training(TrainingRun.Trigger.DECISIONS, actor=None)
    supervise()


def supervise() -> None:
    """Ends runs whose process has died, and starts the one that waits. Any process may call it."""
    for child, run in list(_children.items()):
        if (status := child.poll()) is not None:
            _fail(run, _why_it_ended(status))
            del _children[child]

    runs = {run.state: run for run in TrainingRun.objects.filter(state__in=TrainingRun.OPEN)}
    if running := runs.get(State.RUNNING):
        if running.lease_until and running.lease_until < timezone.now():
            _fail(running, "The training process stopped answering; Heed may have been restarted.")
    elif waiting := runs.get(State.WAITING):
        _start(waiting)


def work(run_id: int) -> None:
    """The whole life of the child process."""
    run = TrainingRun.objects.get(pk=run_id)
    ours = TrainingRun.objects.filter(pk=run_id, state=State.RUNNING)
    threading.Thread(target=_keep_lease, args=[run], daemon=True).start()

    def progress(step: str) -> None:
        ours.update(message=step)

    try:
        train(run, progress)
    except KeyboardInterrupt:
        _fail(run, "Training was interrupted.")
    except Exception as error:
        if _is_disk_full(error):
            with suppress(DatabaseError):
                _fail(run, NO_ROOM)
            sys.exit(DISK_FULL)
        elif isinstance(error, Refused | ModelUnavailable | OSError):
            _fail(run, f"Training stopped: {str(error).rstrip('.')}.")
        else:
            # Its message may quote a post, so only its type is shown.
            logger.exception("Training run %s crashed", run_id)
            _fail(run, f"Training crashed with {type(error).__name__}; the log says where.")


def _is_disk_full(error: Exception) -> bool:
    cause = error.__cause__
    return (
        (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == "53100"
    )


def _why_it_ended(status: int) -> str:
    if status == DISK_FULL:
        return NO_ROOM
    how = "was killed, perhaps for lack of memory" if status < 0 else "stopped early"
    return f"The training process {how} (exit status {status})."


def _quick_run_is_due(schedule: TrainingSchedule) -> bool:
    if not (schedule.every_hours and schedule.sooner_after):
        return False
    # Whatever became of that run, so that one which fails or is cancelled does not start again.
    last = TrainingRun.objects.order_by("-id").values_list(
        "requested_at", "started_at", "finished_at"
    )
    requested, started, finished = last.first() or (NEVER, None, schedule.last_due_at)
    if finished is None or timezone.now() < finished + REST:
        return False
    # The labels behind a rollback are still there, and would bring that model back in minutes.
    if ModelVersion.objects.filter(active=True, chosen_at__gt=finished).exists():
        return False
    # Training now would read the rest of an import a second time, beside the scorer.
    importing = ScoringTask.objects.filter(priority=Priority.PAST, attempts=0)
    return not importing.exists() and enough_is_new(started or requested, schedule.sooner_after)


def _request_if_due(schedule: TrainingSchedule) -> None:
    now = timezone.now()
    if schedule.next_due_at and schedule.next_due_at <= now:
        with transaction.atomic():
            unclaimed = TrainingSchedule.objects.filter(last_due_at=schedule.last_due_at)
            if unclaimed.update(last_due_at=now):
                request_training(TrainingRun.Trigger.SCHEDULE, actor=None)


def _start(run: TrainingRun) -> None:
    now = timezone.now()
    waiting = TrainingRun.objects.filter(pk=run.pk, state=State.WAITING)
    try:
        with transaction.atomic():
            if not waiting.update(
                state=State.RUNNING, started_at=now, lease_until=now + LEASE, message="Starting"
            ):
                return
    except IntegrityError:
        return  # Another process has just started a different run.
    try:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "moderation", "train", "--work-on", str(run.pk)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
    except OSError as error:
        _fail(run, f"The training process could not start: {error.strerror}.")
        return
    _children[child] = run
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, 10)


def _keep_lease(run: TrainingRun) -> None:
    ours = TrainingRun.objects.filter(pk=run.pk, state=State.RUNNING)
    deadline = timezone.now() + timedelta(minutes=training_schedule().budget_minutes) + OVERTIME
    while timezone.now() < deadline:
        try:
            if not ours.update(lease_until=timezone.now() + LEASE):
                break
        except DatabaseError:
            connection.close()  # The lease outlasts several missed beats.
        time.sleep(HEARTBEAT_SECONDS)
    else:
        _fail(run, "Training ran hours past its time budget.")
    # The run is over, and nothing else can stop a thread that is inside numerical code.
    os._exit(1)


def _fail(run: TrainingRun, why: str) -> None:
    if finish(run, State.FAILED, f"{why} {KEEPS_SERVING}"):
        logger.warning("Training run %s failed. %s", run.pk, why)
