"""The worker inside `heed serve`.

One thread runs the model. Another does the upkeep, so that posts still reach people while the
model is loading, failing or stuck.
"""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from mlcore.assessment import ModelUnavailable
from moderation.jobs import training
from moderation.jobs.bell import work_arrived
from moderation.jobs.scoring import LEASE, release_leases, score_next
from moderation.jobs.upkeep import PAUSE, follow_policy, hand_over_late, report_scorer
from moderation.models import ScorerStatus
from moderation.serving import active_scorer

logger = logging.getLogger(__name__)
State = ScorerStatus.State

# In seconds. Polling finds the work that other processes add, such as `heed import`.
POLL = 0.5
HEARTBEAT = 10
FIRST_RETRY = 2
LAST_RETRY = 60


class Worker:
    def __init__(self) -> None:
        self._state = State.LOADING
        self._detail = "The model is loading. A first start downloads it."
        self._retry = FIRST_RETRY
        self._busy_since: float | None = None
        self._reported: tuple[State, str] | None = None
        self._reported_at = 0.0
        self._report_lock = threading.Lock()

    def start(self) -> None:
        """The threads need no stopping: every step is safe against being killed."""
        self._report()
        for step in (self._score, self._keep_up, self._train):
            threading.Thread(target=_repeat, args=[step], daemon=True).start()

    def _score(self) -> None:
        rings = work_arrived.rings
        try:
            version, scorer = active_scorer(self._show_progress)
            self._busy_since = time.monotonic()
            if self._state != State.READY:
                release_leases()
            if self._state == State.LOADING:
                self._become(State.READY)
            worked = score_next(version, scorer)
        except ModelUnavailable as error:
            self._wait_to_retry(str(error))
        except Exception as error:
            logger.exception("Scoring failed")
            connection.close()
            self._wait_to_retry(f"Scoring failed ({type(error).__name__}). Heed's log says where.")
        else:
            self._busy_since, self._retry = None, FIRST_RETRY
            self._become(State.READY)
            if not worked:
                work_arrived.wait(rings, POLL)

    def _show_progress(self, step: str) -> None:
        if self._state != State.UNAVAILABLE:  # Or each retry would say it again.
            logger.info("%s", step)

    def _wait_to_retry(self, cause: str) -> None:
        self._busy_since = None
        self._become(State.UNAVAILABLE, cause)
        time.sleep(self._retry)
        self._retry = min(2 * self._retry, LAST_RETRY)

    def _keep_up(self) -> None:
        rings, since = work_arrived.rings, self._busy_since
        if since is not None and time.monotonic() - since > LEASE.total_seconds():
            self._become(State.UNAVAILABLE, "The model has stopped answering. Restart Heed.")
        self._report()
        if hand_over_late(model_is_down=self._state == State.UNAVAILABLE) | follow_policy():
            time.sleep(PAUSE)
        else:
            work_arrived.wait(rings, POLL)

    def _train(self) -> None:
        training.tick()
        time.sleep(1)

    def _become(self, state: State, detail: str = "") -> None:
        if (state, detail) == (self._state, self._detail):
            return
        self._state, self._detail = state, detail
        if state == State.READY:
            logger.info("The model is ready.")
        else:
            logger.warning("The model is unavailable, so posts go to people unscored. %s", detail)
        self._report()

    def _report(self) -> None:
        with self._report_lock:
            status = self._state, self._detail
            if status != self._reported or time.monotonic() - self._reported_at > HEARTBEAT:
                report_scorer(*status)
                self._reported, self._reported_at = status, time.monotonic()


def _repeat(step: Callable[[], None]) -> None:
    while True:
        try:
            step()
        except Exception:
            logger.exception("The worker failed, and will try again")
            connection.close()
            time.sleep(FIRST_RETRY)
