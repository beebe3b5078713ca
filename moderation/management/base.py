"""What all of Heed's commands share."""

import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from mlcore.assessment import ModelUnavailable
from mlcore.rows import BadFile
from moderation.actions.install import prepare_install
from moderation.queries.cases import nobody_responds
from moderation.refusals import Refused


class HeedCommand(BaseCommand):
    """Prepares the install, and turns known failures into one line on standard error.

    The docstring of the command's module is its help.
    """

    needs_install = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self.help = sys.modules[self.__module__].__doc__ or ""
        return super().create_parser(prog_name, subcommand, **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.needs_install:
                prepare_install()
            return super().execute(*args, **options)
        except (BadFile, ModelUnavailable, Refused) as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error

    def warn_if_nobody_responds(self) -> None:
        if nobody_responds():
            self.say(
                "Nobody has the responder role, so nobody can see the urgent lane. Add someone: "
                "heed user create EMAIL --role responder"
            )

    def say(self, message: str) -> None:
        """Tell the user something that is neither the command's result nor an error."""
        self.stderr.write(message, style_func=str)
