"""Training runs as leased rows. Each is done by a child process, so scoring goes on beside it."""

import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.utils import timezone

from mlcore.assessment import ModelUnavailable
from moderation.actions.training import finish, request_training, train
from moderation.models import TrainingRun, TrainingSchedule
from moderation.queries.learning import training_schedule
from moderation.refusals import Refused

LEASE = timedelta(seconds=60)
HEARTBEAT_SECONDS = 5
TIME_LIMIT = timedelta(hours=3)
KEEPS_SERVING = "The active model keeps serving."

State = TrainingRun.State
logger = logging.getLogger(__name__)
_children: dict[subprocess.Popen[bytes], TrainingRun] = {}


def tick() -> None:
    """The worker's step, about once a second. It never waits for a run."""
    _request_if_due()
    supervise()


def supervise() -> None:
    """Ends runs whose process has died, and starts the one that waits. Any process may call it."""
    for child, run in list(_children.items()):
        if (status := child.poll()) is not None:
            how = "was killed, perhaps for lack of memory" if status < 0 else "stopped early"
            _fail(run, f"The training process {how} (exit status {status}).")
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
    except (Refused, ModelUnavailable, OSError) as error:
        _fail(run, f"Training stopped: {str(error).rstrip('.')}.")
    except KeyboardInterrupt:
        _fail(run, "Training was interrupted.")
    except Exception as error:
        # Its message may quote a post, so only its type is shown.
        logger.exception("Training run %s crashed", run_id)
        _fail(run, f"Training crashed with {type(error).__name__}; the log says where.")


def _request_if_due() -> None:
    schedule = training_schedule()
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
    deadline = timezone.now() + TIME_LIMIT
    while timezone.now() < deadline:
        try:
            if not ours.update(lease_until=timezone.now() + LEASE):
                break
        except DatabaseError:
            connection.close()  # The lease outlasts several missed beats.
        time.sleep(HEARTBEAT_SECONDS)
    else:
        _fail(run, "Training ran past its time limit.")
    # The run is over, and nothing else can stop a thread that is inside numerical code.
    os._exit(1)


def _fail(run: TrainingRun, why: str) -> None:
    if finish(run, State.FAILED, f"{why} {KEEPS_SERVING}"):
        logger.warning("Training run %s failed. %s", run.pk, why)
