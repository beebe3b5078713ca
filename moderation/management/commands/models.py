"""List model versions, activate one, or add another starter."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils.timezone import localtime

from mlcore.starter.model import SHIPPED, shipped_thresholds
from moderation.actions.starters import add_starter
from moderation.actions.versions import activate_version, ensure_active_version
from moderation.management.base import HeedCommand
from moderation.management.reports import report_lines
from moderation.models import ModelVersion
from moderation.queries.learning import shipped_starter_is_new
from moderation.queries.policy import current_policy


class Command(HeedCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="show every version, newest first")
        activate = actions.add_parser("activate", help="serve this version, as in a rollback")
        activate.add_argument("name")
        add = actions.add_parser("add", help="put a starter through the gate")
        add.add_argument(
            "folder",
            nargs="?",
            type=Path,
            default=SHIPPED,
            help="built by `python -m mlcore.starter` (default: the one that ships with Heed)",
        )

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        ensure_active_version()
        if action == "list":
            self._list()
        elif action == "activate":
            self.stdout.write(f"{activate_version(options['name'], actor=None)} now serves.")
        else:
            self._add(options["folder"])

    def _list(self) -> None:
        for version in ModelVersion.objects.order_by("-id"):
            self.stdout.write(
                f"{version.name:<6}{'active' if version.active else '':<8}"
                f"{localtime(version.created_at):%Y-%m-%d %H:%M}  {version.get_origin_display()}"
            )
        if shipped_starter_is_new():
            self.say("This Heed ships a different starter. To try it, run: heed models add")

    def _add(self, folder: Path) -> None:
        addition = add_starter(folder, self.say)
        for line in report_lines(addition.report):
            self.stdout.write(line)
        version = addition.version
        if version is None:
            raise CommandError("The starter did not pass the gate. The active model keeps serving.")
        if not addition.is_new:
            self.stdout.write(f"{version} already stands on that starter, and serves.")
        elif version.active:
            self.stdout.write(f"{version} passed the gate and now serves.")
        else:
            self.stdout.write(
                f"{version} is saved but does not serve, since your labels cannot yet show that "
                "it is as good. To use it on your own judgement, run: "
                f"heed models activate {version}"
            )
        meant, in_force = shipped_thresholds(folder)["urgent"], current_policy()
        if meant < in_force.urgent_threshold:
            self.say(
                f"It was built to mark posts urgent from {meant:.3g}, and your threshold is "
                f"{in_force.urgent_threshold:.3g}. Lower yours, or it will raise fewer than meant."
            )
