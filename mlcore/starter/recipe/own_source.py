"""A source task from a user's own labelled file."""

import math
import re
from pathlib import Path
from statistics import fmean, pstdev

from mlcore.encoder.architecture import Example, Formulation, Source
from mlcore.rows import BadFile, Row, parse_label, read_rows
from mlcore.starter.recipe.pool import Pool
from mlcore.starter.recipe.sources import SOURCES, none_of

LEAST_ROWS = 50
MOST_LABELS = 100


def read_source(name: str, formulation: Formulation, path: Path) -> tuple[Source, Pool]:
    """From rows of `text` and `label`: a list of labels, one class, or a number."""
    if not re.fullmatch(r"[a-z][a-z0-9-]*", name) or name in {"shared", *(s.name for s in SOURCES)}:
        raise BadFile(f"{name!r} cannot name a source. Use a new name, in a-z, digits and hyphens.")
    rows = list(read_rows(path, required=["text"], optional=["label"]))
    for row in rows:
        if row.error:
            raise BadFile(f"{path}, line {row.line}: {row.error}")
    if not any("label" in row.values for row in rows):
        raise BadFile(f'{path} has no column "label", or nothing in it.')
    if len(rows) < LEAST_ROWS:
        raise BadFile(f"{path} has {len(rows)} rows. A source needs at least {LEAST_ROWS}.")
    if formulation == "regression":
        values = [{name: value} for value in _standardised(path, rows)]
    else:
        values = _labels(path, rows, name, several=formulation == "multi-label")
    labels = sorted({label for row in values for label in row})
    if len(labels) > MOST_LABELS:
        raise BadFile(f"{path} has {len(labels)} different labels. The most is {MOST_LABELS}.")
    wording = {label: name if label == name else f"{name}: {label}" for label in labels}
    source = Source(name, formulation, wording, anywhere=formulation == "multi-label")
    examples = [
        Example(row.values["text"], none_of(source) | {f"{name}:{k}": v for k, v in own.items()})
        for row, own in zip(rows, values, strict=True)
    ]
    return source, Pool.split(name, ((e.text, e) for e in examples), len(examples), 2000)


def _labels(path: Path, rows: list[Row], name: str, *, several: bool) -> list[dict[str, float]]:
    if not several:
        return [{_cell(path, row).casefold(): 1.0} for row in rows]
    cells = [row.values.get("label", "") for row in rows]
    try:
        answers = [parse_label(cell) if cell else None for cell in cells]
    except ValueError:
        lists = (re.split(r"[,;]", cell.casefold()) for cell in cells)
        return [{label.strip(): 1.0 for label in labels if label.strip()} for labels in lists]
    # Among yes and no, a blank is a row that nobody has labelled yet.
    for row in rows:
        _cell(path, row)
    return [{name: 1.0} if answer else {} for answer in answers]


def _standardised(path: Path, rows: list[Row]) -> list[float]:
    numbers = []
    for row in rows:
        try:
            number = float(_cell(path, row))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise BadFile(f"{path}, line {row.line}: the label is not a number such as 3 or 2.5.")
        numbers.append(number)
    mean, spread = fmean(numbers), pstdev(numbers)
    return [(number - mean) / (spread or 1) for number in numbers]


def _cell(path: Path, row: Row) -> str:
    if "label" not in row.values:
        raise BadFile(f"{path}, line {row.line}: the label is blank. Fill it in or drop the row.")
    return row.values["label"]
