"""Run Heed: its pages, its API and the worker that scores posts."""

import os
import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application
from filelock import FileLock, Timeout
from waitress.server import create_server

from moderation.actions.users import setup_token
from moderation.jobs import worker
from moderation.management.base import HeedCommand

# A request with ?wait=true holds its thread, and must leave some for the moderators.
THREADS = 32
EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(HeedCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument(
            "--port", type=int, default=8000, help="default: %(default)s; 0 takes a free one"
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        only_server = FileLock(settings.DATA_DIR / "serve.lock", blocking=False)
        try:
            only_server.acquire()
        except Timeout:
            raise CommandError(
                f"Heed is already serving from {settings.DATA_DIR}. Stop it, or set HEED_DATA_DIR "
                "to another folder."
            ) from None
        listener = _listen(host, port)
        name = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=THREADS,
            ident="Heed",
            # Above the API's own limit, so that a body a little too large gets the API's answer.
            max_request_body_size=4 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        )
        self._announce(f"http://{name}:{listener.getsockname()[1]}", host)
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, _stop)
        worker.Worker().start()
        server.run()
        # The model's native threads can abort an interpreter that shuts down around them.
        os._exit(0)

    def _announce(self, address: str, host: str) -> None:
        self.say(f"Data is kept in {settings.DATA_DIR}")
        if host in EVERY_ADDRESS and not settings.PUBLIC_URL:
            self.say("Other machines are refused until HEED_PUBLIC_URL is the address they use.")
        self.stdout.write(f"Heed is serving at {address}/")
        if token := setup_token():
            link = f"{settings.PUBLIC_URL or address}/setup/{token}/"
            self.stdout.write(
                f"\nCreate the first admin with this link. It works once.\n\n  {link}\n\n"
            )
        else:
            self.warn_if_nobody_responds()
        self.stdout.flush()


def _stop(*_: object) -> None:
    # Ctrl-C also ends the process that prepares the model, which is no fault to report.
    worker.logger.disabled = True
    sys.exit()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Heed cannot listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from error
