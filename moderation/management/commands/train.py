"""Retrain from people's decisions now, and report what the gate did."""

import time
from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandError, CommandParser

from mlcore.learning.report import Report
from moderation.actions.training import request_training
from moderation.jobs.training import supervise, work
from moderation.management.base import HeedCommand
from moderation.management.reports import report_lines
from moderation.models import TrainingRun


class Command(HeedCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        # How the process that claimed a run hands it to its child.
        parser.add_argument("--work-on", type=int, help=SUPPRESS)

    def handle(self, *args: Any, work_on: int | None, **options: Any) -> None:
        if work_on is not None:
            work(work_on)
            return
        run = request_training(TrainingRun.Trigger.COMMAND, actor=None)
        self._wait_for(run)
        if run.state in (TrainingRun.State.FAILED, TrainingRun.State.CANCELLED):
            raise CommandError(run.message)
        for line in (*report_lines(Report.from_json(run.report)), run.message):
            self.stdout.write(line)

    def _wait_for(self, run: TrainingRun) -> None:
        said = ""
        while True:
            supervise()
            run.refresh_from_db()
            if run.state not in TrainingRun.OPEN:
                return
            if (step := run.message or "Waiting for an earlier run to end") != said:
                self.say(said := step)
            time.sleep(0.1)
