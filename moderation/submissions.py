"""An item as it is sent, and the limits that hold however it arrives."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from moderation.refusals import Refused

MAX_TEXT = 100_000
MAX_NAME = 255
MAX_LINK = 2_000

# PostgreSQL refuses NUL, and no database takes half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x1f\x7f\ud800-\udfff]")
_WEB_ADDRESS = re.compile("https?://[^\\s\0-\x1f\ud800-\udfff]+", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    """Build its fields with the `clean_` functions."""

    external_id: str
    text: str
    author: str = ""
    parent: str = ""
    link: str = ""
    posted_at: datetime | None = None


def clean_text(text: str) -> str:
    if not text.strip():
        raise Refused("empty_text", "The text is empty. Send the words of the post.")
    if len(text) > MAX_TEXT:
        raise Refused(
            "text_too_long",
            f"The text has {len(text):,} characters, and the limit is {MAX_TEXT:,}. "
            "Send it in parts.",
        )
    return storable(text)


def storable(text: str) -> str:
    """Replaces one character for one, so that offsets still fit the text as sent."""
    return _UNSTORABLE.sub("\ufffd", text)


def clean_name(field: str, value: str) -> str:
    """Check an id or a pseudonym. It is never altered, or two could become one."""
    if len(value) > MAX_NAME:
        raise Refused("invalid_field", f'"{field}" is over {MAX_NAME} characters. Shorten it.')
    if _CONTROL.search(value):
        raise Refused("invalid_field", f'"{field}" holds a control character. Remove it.')
    return value


def clean_link(link: str) -> str:
    if link and (len(link) > MAX_LINK or not _WEB_ADDRESS.fullmatch(link)):
        raise Refused(
            "invalid_field",
            f'"link" must start with http:// or https://, have no spaces, and fit in {MAX_LINK:,} '
            "characters.",
        )
    return link


def clean_date(date: str) -> datetime | None:
    """Year first only, since 01/02/2026 is two different days. No offset means UTC."""
    if not date:
        return None
    try:
        moment = datetime.fromisoformat(date.removesuffix(" UTC"))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Refused(
            "invalid_field", '"date" must be written as 2026-03-31 or 2026-03-31T14:05:00Z.'
        ) from None
