"""Keeps what people wrote out of the logs."""

import logging
import traceback
from typing import Any

from django.db import OperationalError

NEVER_QUOTE_INPUT = (OSError, OperationalError, ImportError)


class TextlessFormatter(logging.Formatter):
    """Logs an exception's type and place without its message, which may quote a post."""

    def formatException(self, ei: Any) -> str:
        kind, error, trace = ei
        message = f": {error}" if isinstance(error, NEVER_QUOTE_INPUT) else ""
        return f"{''.join(traceback.format_tb(trace))}{kind.__name__}{message}"
