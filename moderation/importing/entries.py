"""What one row of a file means."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mlcore.rows import Row, quoted
from moderation.importing.dates import DateOrder, read_date
from moderation.models import Verdict
from moderation.refusals import Refused
from moderation.submissions import Submission, clean_link, clean_name, clean_text

OPTIONAL_COLUMNS = [
    *("id", "external_id", "author", "parent", "link", "date"),
    *("decision", "reason", "reasons"),
]

# No numbers and no yes or no: one forum's 1 is "approved" and another's is "flagged".
_VERDICTS = {
    **dict.fromkeys(("accept", "accepted", "approve", "approved"), Verdict.ACCEPT),
    **dict.fromkeys(("publish", "published", "allow", "allowed"), Verdict.ACCEPT),
    **dict.fromkeys(("reject", "rejected", "remove", "removed"), Verdict.REJECT),
    **dict.fromkeys(("escalate", "escalated"), Verdict.ESCALATE),
}
_UNDECIDED = ("", "pending", "undecided")


@dataclass(frozen=True)
class Entry:
    line: int
    submission: Submission
    """Its external id is empty if the row has none."""
    verdict: Verdict | None
    reasons: str
    """As a rejection names them: each line is one name, or several with separators."""


def read_entry(row: Row, date_order: DateOrder | None, warn: Callable[[str], None]) -> Entry:
    """Raises Refused. A link that cannot be read is no cause to leave a post unread."""
    if row.error:
        raise Refused("bad_row", row.error)
    cells = row.values
    verdict = _verdict(cells.get("decision", ""))
    link = ""
    try:
        link = clean_link(cells.get("link", ""))
    except Refused as refusal:
        warn(f"{refusal.message} The post is kept without it.")
    submission = Submission(
        external_id=clean_name("id", cells.get("external_id") or cells.get("id", "")),
        text=clean_text(cells["text"]),
        author=clean_name("author", cells.get("author", "")),
        parent=clean_name("parent", cells.get("parent", "")),
        link=link,
        posted_at=read_date(cells.get("date", ""), date_order),
    )
    reasons = cells.get("reason") or cells.get("reasons", "")
    if reasons and verdict is None:
        warn('There is a "reason" but no "decision". The post is queued as undecided.')
    if verdict == Verdict.REJECT and not reasons:
        warn('The rejection has no "reason". It is kept, but the model learns nothing from it.')
    return Entry(row.line, submission, verdict, reasons if verdict == Verdict.REJECT else "")


def split_reasons(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;|]", cell) if name.strip()]


def _verdict(cell: str) -> Verdict | None:
    word = cell.casefold()
    if word in _UNDECIDED:
        return None
    if word not in _VERDICTS:
        raise Refused(
            "bad_row",
            f"The decision{quoted(cell)} is not accept, reject or escalate. Use one of those.",
        )
    return _VERDICTS[word]
