"""Lets the threads of one process wake each other. The work itself is always in the database."""

import threading


class Bell:
    def __init__(self) -> None:
        self._condition = threading.Condition()
        self.rings = 0

    def ring(self) -> None:
        with self._condition:
            self.rings += 1
            self._condition.notify_all()

    def wait(self, since: int, timeout: float) -> None:
        """Read `rings` before looking for work and pass it here, or a ring between is missed."""
        with self._condition:
            self._condition.wait_for(lambda: self.rings != since, timeout)


work_arrived = Bell()
work_done = Bell()
