"""Dates as people and spreadsheets spell them. One that could be two days is never guessed."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum

from dateutil import parser

from mlcore.rows import quoted
from moderation.refusals import Refused
from moderation.submissions import clean_date

MAX_LENGTH = 100

_NO_DATE = {"", "-", "n/a", "na", "nat", "none", "null", "\\n", "0000-00-00", "0000-00-00 00:00:00"}
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_YEAR_FIRST = re.compile(r"(?<![\d+-])\d{4}[-/. ]+\d\d?[-/. ]+\d")
_YEAR_AT_EITHER_END = re.compile(r"(?<![\d-])\d\d-\d\d-\d\d(?![\d-])")
# dateutil reads GMT+1 as POSIX does, an hour behind, and cannot read JavaScript's "(Zone Name)".
_ZONE_WORDS = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)| \([A-Za-z ]+\)$")
# dateutil fills what is missing from a default, so two defaults show that something is.
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 20, tzinfo=UTC))
_FIX = "Write it as 2026-03-31 14:05"


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def read_date(cell: str, order: DateOrder | None) -> datetime | None:
    """`order` settles a date such as 01/02/2026. No offset means UTC. Raises Refused."""
    if cell.casefold() in _NO_DATE:
        return None
    if unix_time := _UNIX_TIME.fullmatch(cell):
        return datetime.fromtimestamp(int(unix_time[1]), UTC)
    with suppress(Refused):
        return clean_date(cell)
    try:
        # A bare number may be a spreadsheet's count of days, which starts in 1900 or in 1904.
        if len(cell) > MAX_LENGTH or re.fullmatch(r"\d+[.,]?\d*", cell):
            raise ValueError
        return _read_spelling(cell, order)
    except (ValueError, ArithmeticError):
        raise Refused(
            "bad_row", f"The date{quoted(cell)} cannot be read. {_FIX}, or leave it out."
        ) from None


def _read_spelling(cell: str, order: DateOrder | None) -> datetime:
    def refuse(problem: str) -> Refused:
        return Refused("bad_row", f"The date {cell!r} {problem}.")

    def offset(name: str | None, seconds: int | None) -> int:
        if name and seconds is None:
            raise refuse(f"has a time zone by name, and names are not unique. {_FIX} +01:00")
        return seconds or 0

    def parse(
        default: datetime = _DEFAULTS[0], dayfirst: bool = False, yearfirst: bool = False
    ) -> datetime:
        return parser.parse(
            _ZONE_WORDS.sub(" ", cell),
            default=default,
            tzinfos=offset,
            dayfirst=dayfirst,
            yearfirst=yearfirst,
        ).astimezone(UTC)

    moment = parse()
    if moment != parse(_DEFAULTS[1]):
        raise refuse(f"lacks its day, month or year. {_FIX}")
    if _YEAR_FIRST.search(cell):
        return moment
    if order:
        return parse(dayfirst=order == DateOrder.DAY_FIRST)
    if moment != parse(dayfirst=True):
        raise refuse(
            f"could have its day or its month first. {_FIX}, or add --dates day-first or "
            "--dates month-first"
        )
    if _YEAR_AT_EITHER_END.search(cell) and moment != parse(yearfirst=True):
        raise refuse(f"could have its year first or last. {_FIX}")
    return moment
