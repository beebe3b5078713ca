"""Reads a whole file, checks it against what is stored, and then stores it in short steps."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from django.db import transaction

from mlcore.rows import read_rows
from moderation.actions.audit import audit
from moderation.actions.intake import Arrival, receive
from moderation.actions.locks import lock_for_intake
from moderation.actions.past_decisions import PastDecision, record_past_decisions
from moderation.actions.reasons import add_reason, check_name, slug_of
from moderation.actions.sources import ensure_source
from moderation.hashes import Hasher
from moderation.importing.dates import DateOrder
from moderation.importing.entries import OPTIONAL_COLUMNS, Entry, read_entry, split_reasons
from moderation.importing.stage import Stage
from moderation.jobs.upkeep import PAUSE
from moderation.models import Priority, Reason, Source
from moderation.queries.items import stored_revisions
from moderation.queries.scorer import STOPPED, scorer_state
from moderation.refusals import Refused

DEFAULT_SOURCE = "import"
MAX_NEW_REASONS = 20
WARNINGS_OF_A_KIND = 3
PROGRESS_ROWS = 10_000


@dataclass
class Tally:
    new: int = 0
    edited: int = 0
    known: int = 0
    refused: int = 0
    decisions: int = 0


def import_file(
    path: str | Path,
    *,
    source_name: str | None,
    confirm_edits: bool,
    date_order: DateOrder | None,
    say: Callable[[str], None],
) -> Tally:
    """Naming a source vouches for the ids. Otherwise no row is ever taken for an edit."""
    with closing(_Import(say)) as run:
        run.read(path, date_order)
        source = ensure_source(DEFAULT_SOURCE if source_name is None else source_name)
        if source_name is not None and not confirm_edits:
            run.refuse_if_unrelated(source)
        run.store(source, ids_are_vouched_for=source_name is not None)
        return run.tally


class _Import:
    def __init__(self, say: Callable[[str], None]) -> None:
        self.tally = Tally()
        self._say = say
        self._hasher = Hasher.of_install()
        self._stage = Stage(self._hasher)
        self._warnings: Counter[str] = Counter()
        self._new_reasons: dict[str, str] = {}
        self._reasons = {
            spelling: reason
            for reason in Reason.objects.all()
            for spelling in (slug_of(reason.name), reason.slug)
        }

    def close(self) -> None:
        self._stage.close()
        for message, count in self._warnings.items():
            if count > WARNINGS_OF_A_KIND:
                self._say(f"And {count - WARNINGS_OF_A_KIND:,} more: {message}")

    def read(self, path: str | Path, date_order: DateOrder | None) -> None:
        for row in read_rows(path, required=["text"], optional=OPTIONAL_COLUMNS):
            warnings: list[str] = []
            try:
                entry = read_entry(row, date_order, warnings.append)
                self._note_new_reasons(entry)
            except Refused as refusal:
                self.tally.refused += 1
                self._say(f"Line {row.line} is refused: {refusal.message}")
                continue
            if self._stage.add(entry):
                warnings.append("A different row above has this id. Both are kept, as two posts.")
            for message in warnings:
                self._warn(row.line, message)
            if len(self._new_reasons) > MAX_NEW_REASONS:
                raise Refused(
                    "too_many_reasons",
                    f'By line {row.line}, "reason" has over {MAX_NEW_REASONS} names that Heed does '
                    "not know, so it looks like free text. Nothing was imported. Use short names.",
                )

    def refuse_if_unrelated(self, source: Source) -> None:
        """Two files that both number their rows from 1 would otherwise replace each other."""
        known, changed, first = 0, 0, None
        for chunk in self._stage.chunks():
            is_changed = self._compare(source, chunk)
            known += len(is_changed)
            changed += sum(is_changed.values())
            first = first or next((line for line in is_changed if is_changed[line]), None)
        if changed >= 3 and changed > known / 2:
            raise Refused(
                "unrelated_ids",
                f'{changed:,} of the {known:,} ids that the source "{source}" already has come '
                f"with different text, starting at line {first}. Nothing was imported. If these "
                "are other posts, give another --source. If they are edits, add --edits.",
            )

    def store(self, source: Source, *, ids_are_vouched_for: bool) -> None:
        # First, so that every accept in the file counts against every reason in it.
        for slug, name in self._new_reasons.items():
            self._reasons[slug] = add_reason(actor=None, name=name)
            self._say(f'Added the reason "{name}" ({slug}).')
        self.tally.known += self._stage.repeats
        pause = 0 if scorer_state().state == STOPPED else PAUSE
        done = 0
        for chunk in self._stage.chunks():
            self._store(source, chunk if ids_are_vouched_for else self._kept_apart(source, chunk))
            if (done + len(chunk)) // PROGRESS_ROWS > done // PROGRESS_ROWS:
                self._say(f"Stored {done + len(chunk):,} of {self._stage.count:,} rows")
            done += len(chunk)
            time.sleep(pause)
        audit("file.imported", source, actor=None, after=vars(self.tally))

    def _compare(self, source: Source, chunk: list[Entry]) -> dict[int, bool]:
        """By line, for each row whose id is stored: whether its text is new to that id."""
        stored = stored_revisions(source, [entry.submission.external_id for entry in chunk])
        return {
            entry.line: self._hasher.digest(entry.submission.text)
            not in {revision.digest for revision in history}
            for entry in chunk
            # An erased item has no text to differ from.
            if (history := stored.get(entry.submission.external_id)) and history[-1].digest
        }

    def _kept_apart(self, source: Source, chunk: list[Entry]) -> list[Entry]:
        is_changed = self._compare(source, chunk)
        entries = []
        for entry in chunk:
            if is_changed.get(entry.line):
                self._warn(
                    entry.line,
                    "An earlier file used this id for different text. Both are kept, as two "
                    "posts. To import edits, use --source.",
                )
                post = replace(entry.submission, external_id=self._stage.id_apart(entry.submission))
                entry = replace(entry, submission=post)
            entries.append(entry)
        return entries

    @transaction.atomic
    def _store(self, source: Source, chunk: list[Entry]) -> None:
        lock_for_intake(source, [entry.submission.external_id for entry in chunk])
        for is_past, group in groupby(sorted(chunk, key=_is_past), key=_is_past):
            entries = list(group)
            receipts = receive(
                source=source,
                submissions=[entry.submission for entry in entries],
                priority=Priority.PAST if is_past else Priority.IMPORT,
            )
            arrivals = Counter(receipt.arrival for receipt in receipts)
            self.tally.new += arrivals[Arrival.NEW]
            self.tally.edited += arrivals[Arrival.EDITED]
            self.tally.known += arrivals[Arrival.KNOWN]
            past = {
                receipt.revision_id: PastDecision(entry.verdict, self._reasons_of(entry))
                for entry, receipt in zip(entries, receipts, strict=True)
                if entry.verdict
            }
            if past:
                self.tally.decisions += record_past_decisions(past)

    def _names_in(self, cell: str) -> list[str]:
        # A reason's own name may hold a comma.
        return [
            name
            for line in cell.splitlines()
            for name in ([line] if slug_of(line) in self._reasons else split_reasons(line))
        ]

    def _note_new_reasons(self, entry: Entry) -> None:
        new = {
            slug_of(name): check_name(name)
            for name in self._names_in(entry.reasons)
            if slug_of(name) not in self._reasons and slug_of(name) not in self._new_reasons
        }
        self._new_reasons |= new

    def _reasons_of(self, entry: Entry) -> frozenset[int]:
        return frozenset(self._reasons[slug_of(name)].pk for name in self._names_in(entry.reasons))

    def _warn(self, line: int, message: str) -> None:
        self._warnings[message] += 1
        if self._warnings[message] <= WARNINGS_OF_A_KIND:
            self._say(f"Line {line}: {message}")


def _is_past(entry: Entry) -> bool:
    return entry.verdict is not None
