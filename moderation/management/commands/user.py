"""Create a member of staff.

Asks for the password, or reads it from standard input.
"""

import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management.base import CommandError

from moderation.actions.users import check_email, create_user
from moderation.management.base import HeedCommand
from moderation.models import Role, User


class Command(HeedCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["create"])
        parser.add_argument("email")
        parser.add_argument(
            "--role",
            action="extend",
            nargs="+",
            choices=Role.values,
            help="one or more; without it, the first user gets all three",
        )

    def handle(self, *args: Any, email: str, role: list[str] | None, **options: Any) -> None:
        if not role and User.objects.exists():
            raise CommandError(f"Give at least one --role: {', '.join(Role.values)}.")
        check_email(email)
        roles = [Role(name) for name in role or Role.values]
        user = create_user(actor=None, email=email, password=_read_password(), roles=roles)
        self.stdout.write(f"Created {user.email}: {', '.join(user.roles)}")
        self.warn_if_nobody_responds()


def _read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("Password: ")
    if password != getpass("Password again: "):
        raise CommandError("The two passwords differ. Try again.")
    return password
