"""Create an API key for a source, such as a forum."""

from argparse import ArgumentParser
from typing import Any

from moderation.actions.sources import create_key
from moderation.management.base import HeedCommand


class Command(HeedCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["create"])
        parser.add_argument("name", help="the source, which is created if need be")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        self.stdout.write(create_key(actor=None, source_name=name))
        self.say("Keep this key now. Heed stores only its hash, and cannot show it again.")
