"""Queue the posts in a file, or learn from the past decisions in it.

Importing a file again adds nothing twice. A bad row is named and the others are stored; the
command then exits with 1.
"""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from moderation.importing.dates import DateOrder
from moderation.importing.run import import_file
from moderation.management.base import HeedCommand
from moderation.queries.scorer import STOPPED, scorer_state


class Command(HeedCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            help='CSV or JSON Lines, or -. It needs "text", and may have "id", "author", '
            '"parent", "link", "date", "decision" and "reason"',
        )
        parser.add_argument(
            "--source",
            metavar="NAME",
            help="whose ids these are, so that a known id with new text is an edit",
        )
        parser.add_argument(
            "--edits", action="store_true", help="confirm that most of the known ids were edited"
        )
        parser.add_argument(
            "--dates",
            choices=[order.value for order in DateOrder],
            help="how to read a date such as 01/02/2026",
        )

    def handle(
        self,
        *args: Any,
        file: str,
        source: str | None,
        edits: bool,
        dates: str | None,
        **options: Any,
    ) -> None:
        if edits and source is None:
            raise CommandError("--edits needs --source, to say whose posts were edited.")
        order = DateOrder(dates) if dates else None
        tally = import_file(
            file, source_name=source, confirm_edits=edits, date_order=order, say=self.say
        )
        self.stdout.write(
            f"{tally.new:,} new, {tally.edited:,} edited, {tally.known:,} already known, "
            f"{tally.refused:,} refused; {tally.decisions:,} past decisions recorded"
        )
        if (tally.new or tally.edited) and scorer_state().state == STOPPED:
            self.say('The posts are stored. They are scored once "heed serve" is running.')
        if tally.refused:
            raise CommandError("Some rows were refused. Mend them, and import the file again.")
