"""Holds a file's entries until all of it has been read, and gives each the id that it is kept by.

A fault on the last line, or a clash with posts already stored, then stops an import before it
has stored anything.
"""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from moderation.hashes import Hasher
from moderation.importing.entries import Entry
from moderation.models import Verdict
from moderation.submissions import MAX_NAME, Submission

CHUNK_ROWS = 250
CHUNK_CHARACTERS = 2_000_000


class Stage:
    def __init__(self, hasher: Hasher) -> None:
        self._hasher = hasher
        # With no name, SQLite spills to a file that is already deleted, so a crash leaves no text.
        self._database = sqlite3.connect("")
        self._database.executescript(
            "CREATE TABLE entries (id UNIQUE, digest, verdict, reasons, fields);"
            "CREATE TABLE copies (digest PRIMARY KEY, count) WITHOUT ROWID;"
        )
        self.count = 0
        self.repeats = 0

    def close(self) -> None:
        self._database.close()

    def add(self, entry: Entry) -> bool:
        """Return whether the row shares its id with a different row above it."""
        post = entry.submission
        external_id = post.external_id or self._id_from_content(post)
        digest = self._hasher.digest(post.text)
        clashes = self._digest_of(external_id) not in (None, digest)
        if clashes:
            external_id = self.id_apart(post)
        if self._digest_of(external_id):
            self._merge(external_id, entry)
            return clashes
        fields = [entry.line, post.posted_at and post.posted_at.isoformat()]
        fields += [post.text, post.author, post.parent, post.link]
        self._database.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?)",
            [external_id, digest, entry.verdict, entry.reasons, json.dumps(fields)],
        )
        self.count += 1
        return clashes

    def id_apart(self, post: Submission) -> str:
        """The id of a post whose own id belongs to another. It is the same at every import."""
        suffix = f"~{self._hasher.digest(post.external_id + post.text)[:16]}"
        return post.external_id[: MAX_NAME - len(suffix)] + suffix

    def chunks(self) -> Iterator[list[Entry]]:
        chunk: list[Entry] = []
        characters = 0
        query = "SELECT id, verdict, reasons, fields FROM entries ORDER BY rowid"
        for external_id, verdict, reasons, fields in self._database.execute(query):
            line, date, *strings = json.loads(fields)
            post = Submission(external_id, *strings)
            if date:
                post = replace(post, posted_at=datetime.fromisoformat(date))
            chunk.append(Entry(line, post, verdict and Verdict(verdict), reasons))
            characters += len(post.text)
            if len(chunk) == CHUNK_ROWS or characters > CHUNK_CHARACTERS:
                yield chunk
                chunk, characters = [], 0
        if chunk:
            yield chunk

    def _digest_of(self, external_id: str) -> str | None:
        query = "SELECT digest FROM entries WHERE id = ?"
        row = self._database.execute(query, [external_id]).fetchone()
        return str(row[0]) if row else None

    def _merge(self, external_id: str, entry: Entry) -> None:
        """An export may give a post a row for each reason. Of two verdicts, the later stands."""
        self.repeats += 1
        if entry.verdict:
            self._database.execute(
                "UPDATE entries SET verdict = :verdict, reasons = "
                "iif(verdict = :verdict, reasons || char(10), '') || :reasons WHERE id = :id",
                {"verdict": entry.verdict, "reasons": entry.reasons, "id": external_id},
            )

    def _id_from_content(self, post: Submission) -> str:
        """Not the line number, which moves when a file is sorted or grows, and recurs in others."""
        # To the minute, since a spreadsheet drops the seconds when it saves a file again.
        date = post.posted_at.isoformat(timespec="minutes") if post.posted_at else ""
        parts = [post.text, post.author, post.parent, post.link, date]
        digest = self._hasher.digest("\0".join(parts))
        # Two people may each write "thank you", so the second such row is a second post.
        self._database.execute(
            "INSERT INTO copies VALUES (?, 1) ON CONFLICT (digest) DO UPDATE SET count = count + 1",
            [digest],
        )
        query = "SELECT count FROM copies WHERE digest = ?"
        return f"row-{digest[:24]}-{self._database.execute(query, [digest]).fetchone()[0]}"
