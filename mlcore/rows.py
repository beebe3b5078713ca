"""The one reader of users' CSV, TSV and JSON Lines files, plain or gzipped.

Messages name a line, a cause and a fix. They never quote a post, since they may reach a log.
"""

import csv
import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

MAX_CELL = 10_000_000
"""Characters in a cell or a line. It bounds the memory that one stray quotation mark can take."""

_HEADER_WITHIN = 30
_HEADER_LENGTH = 50_000
_NO_DELIMITER = "\x1f"  # In a file of one column, commas and semicolons belong to the text.
_DELIMITERS = (",", ";", "\t", "|")
_JSON_NAME = re.compile(r"\.(jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_QUOTING = 'Put the cell in quotation marks, and double each one inside it ("").'
_LABELS = {
    **dict.fromkeys(("1", "true", "yes"), 1),
    **dict.fromkeys(("0", "false", "no"), 0),
}


class BadFile(Exception):
    """The file cannot be read, or not beyond some line."""


@dataclass(frozen=True)
class Row:
    line: int
    """Where the row starts, counting from 1."""
    values: dict[str, str]
    """Without blank cells. `text` is exactly as written, and the others are trimmed."""
    error: str | None = None
    """Why this row alone cannot be used. `values` then holds what could be read for certain."""


def read_rows(
    path: str | Path, *, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Row]:
    """Stream a file's rows, or standard input's for "-". Other columns are ignored.

    A JSON list in an optional column is joined with commas. `BadFile` comes while iterating,
    possibly after good rows.
    """
    columns = _Columns(required, optional)
    name = "Standard input" if str(path) == "-" else str(path)
    try:
        with ExitStack() as stack:
            source: IO[bytes] | gzip.GzipFile
            source = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            )
            if name.lower().endswith(".gz"):
                source = stack.enter_context(gzip.GzipFile(fileobj=source))
            text = io.TextIOWrapper(source, "utf-8-sig", "surrogateescape", newline="")
            stack.callback(text.detach)  # Or it would close standard input.
            yield from _rows(_lines(text), columns, is_json=bool(_JSON_NAME.search(name)))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadFile(f"{name} is cut short or is not a gzip file. Compress it again.") from error
    except OSError as error:
        raise BadFile(f"{name} cannot be opened: {error.strerror}. Check the path.") from error
    except BadFile as error:
        raise BadFile(f"{name}: {error}") from None


def parse_label(value: str) -> int:
    try:
        return _LABELS[re.sub(r"(?<=^[01])[.,]0{1,2}$", "", value.strip().lower())]
    except KeyError:
        raise ValueError(
            f"The label{quoted(value)} is not 0 or 1, true or false, or yes or no."
        ) from None


def quoted(cell: str) -> str:
    """A space and the cell, for a message. Nothing if it may be a post in the wrong column."""
    is_short = len(cell) <= 30 and len(re.findall(r"[^\W\d_]+", cell)) <= 1
    return f" {cell!r}" if is_short else ""


class _Columns:
    """The columns that a caller wants, under any case, spacing or punctuation."""

    def __init__(self, required: Sequence[str], optional: Sequence[str]) -> None:
        self.required = required
        self._names = {self._key(name): name for name in (*required, *optional)}

    @staticmethod
    def _key(heading: str) -> str:
        return "".join(filter(str.isalnum, heading[:100].casefold()))

    def name(self, heading: str) -> str | None:
        return self._names.get(self._key(heading))

    def row(self, line: int, cells: Iterable[tuple[str | None, str]], error: str = "") -> Row:
        values = {
            name: cell if name == "text" else cell.strip()
            for name, cell in cells
            if name and cell.strip()
        }
        if not error and (missing := [name for name in self.required if name not in values]):
            error = f"The row has no {_listed(missing)}. Fill that in, or remove the row."
        return Row(line, values, error or None)


def _listed(names: Iterable[str]) -> str:
    return " and ".join(f'"{name}"' for name in names)


def _lines(text: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_CELL + 1), ""), 1):
        if (not line.isascii() and _SURROGATE.search(line)) or (number == 1 and "\0" in line):
            raise BadFile(
                f'line {number} is not UTF-8 text. Save the file as "CSV UTF-8" or as JSON Lines '
                "in UTF-8."
            )
        if len(line) > MAX_CELL:
            raise BadFile(f"line {number} is over {MAX_CELL:,} characters. Split it into rows.")
        yield line


def _rows(lines: Iterator[str], columns: _Columns, *, is_json: bool) -> Iterator[Row]:
    first = next(((number, line) for number, line in enumerate(lines, 1) if line.strip()), None)
    if first is None:
        raise BadFile(f"there are no rows. Each needs {_listed(columns.required)}.")
    number, line = first
    if re.match(r"\s*(\[\s*(\{|\]?\s*$)|\{\s*$)", line):
        raise BadFile(
            f"line {number} starts one JSON document. Save it as JSON Lines, with one whole "
            "object on each line (jq -c '.[]' does that to a list)."
        )
    read = _json_rows if is_json or line.lstrip().startswith("{") else _table_rows
    return read(chain([line], lines), number, columns)


def _json_rows(lines: Iterator[str], start: int, columns: _Columns) -> Iterator[Row]:
    # Objects come as tuples of pairs, to show a repeated key; numbers keep their digits.
    decoder = json.JSONDecoder(
        object_pairs_hook=tuple,
        parse_int=str,
        parse_float=str,
        parse_constant=lambda _: None,
        strict=False,
    )
    for number, line in enumerate(lines, start):
        if not line.strip():
            continue
        try:
            pairs = decoder.decode(line.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            cause = f"The line is not valid JSON at character {error.pos + 1} ({error.msg})."
            yield Row(number, {}, f"{cause} Write one whole object on each line.")
        except RecursionError:
            yield Row(number, {}, "The line is nested too deeply. Write one flat object.")
        else:
            yield _json_row(number, pairs, columns)


def _json_row(number: int, pairs: object, columns: _Columns) -> Row:
    if not isinstance(pairs, tuple):
        return Row(number, {}, 'The line is not a JSON object. Write it as {"text": "..."}.')
    cells: dict[str, str] = {}
    error = ""
    for key, value in pairs:
        if (name := columns.name(key)) is None or value is None:
            continue
        parts = value if isinstance(value, list) and name not in columns.required else [value]
        if name in cells:
            error = f'The row has "{name}" twice. Remove one.'
        elif not all(isinstance(part, str | bool) for part in parts):
            error = f'"{name}" holds a list or an object. Write it as a string.'
        else:
            cell = ",".join(json.dumps(part) if isinstance(part, bool) else part for part in parts)
            # Half an emoji, left by an export that cut a text, is no reason to lose the post.
            cells[name] = _SURROGATE.sub("\ufffd", cell)
    return columns.row(number, cells.items(), error)


@dataclass(frozen=True)
class _Header:
    index: int
    delimiter: str
    padded: bool
    names: list[str | None]

    @property
    def known(self) -> list[str]:
        return [name for name in self.names if name]


def _table_rows(lines: Iterator[str], start: int, columns: _Columns) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    top = list(islice(lines, _HEADER_WITHIN))
    header = _find_header([line[:_HEADER_LENGTH] for line in top], start, columns)
    width = len(header.names)
    records = _records(chain(top[header.index :], lines), start + header.index, header)
    _, headings = next(records)
    for number, cells in records:
        if cells is None:
            yield Row(number, {}, f"The row has a stray quotation mark. {_QUOTING}")
        elif any(map(str.strip, cells[width:])):
            cause = f"The row has {len(cells)} cells, but the header names {width}."
            fix = f"Name every column. If a cell holds {header.delimiter!r}: {_QUOTING.lower()}"
            # Only the first cell is sure to be in its place.
            yield columns.row(number, [(header.names[0], cells[0])], f"{cause} {fix}")
        # Files that were joined end to end repeat their header.
        elif any(map(str.strip, cells)) and (width == 1 or cells != headings):
            yield columns.row(number, zip(header.names, cells, strict=False))


def _find_header(top: list[str], start: int, columns: _Columns) -> _Header:
    """The earliest row that names the most wanted columns. Rows above it are titles."""
    candidates = []
    for delimiter in _DELIMITERS:
        widest = 0
        for index, line in enumerate(top):
            headings = next(csv.reader(top[index:], delimiter=delimiter, skipinitialspace=True))
            single = len(headings) == 1
            while headings and not headings[-1].strip():
                headings.pop()
            header = _Header(
                index,
                _NO_DELIMITER if single else delimiter,
                padded=delimiter != "\t" and f"{delimiter} " in line,
                names=[columns.name(heading) for heading in headings],
            )
            # Under a row as wide as itself, a lone "text" is somebody's data, not a heading.
            is_data = len(header.known) == 1 and 1 < len(headings) <= widest
            if not is_data and not (single and any(other in line for other in _DELIMITERS)):
                candidates.append(header)
            widest = max(widest, sum(bool(heading.strip()) for heading in headings))
    header = max(
        candidates,
        key=lambda it: (set(columns.required) <= set(it.known), len(it.known), -it.index),
    )
    if missing := [name for name in columns.required if name not in header.known]:
        raise BadFile(
            f"line {start + header.index} has no column named {_listed(missing)}. Start the file "
            "with a header row that names each column."
        )
    if twice := sorted({name for name in header.known if header.known.count(name) > 1}):
        raise BadFile(f"line {start + header.index} names {_listed(twice)} twice. Rename one.")
    return header


def _records(
    lines: Iterator[str], number: int, header: _Header
) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's first line and its cells, or None where its quoting is broken."""
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(
        take(), delimiter=header.delimiter, skipinitialspace=header.padded, strict=True
    )
    while True:
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1 or "end of data" in str(error):
                raise BadFile(
                    f"line {number} opens a quotation mark that is not properly closed, so the "
                    f"rows after it cannot be told apart. {_QUOTING}"
                ) from None
            yield number, _unquoted(taken[0], header)
        number += len(taken)
        taken.clear()


def _unquoted(line: str, header: _Header) -> list[str] | None:
    """The cells of a line that merely starts a cell with speech, as in: "No" she said."""
    cells = line.rstrip("\r\n").split(header.delimiter)
    wrapped = any(cell.strip()[:1] == '"' == cell.strip()[-1:] for cell in cells)
    return cells if len(cells) == len(header.names) and not wrapped else None
