"""Score the rows of a file with the active model, and store nothing.

Prints a line of JSON for each row, in order. A row that cannot be scored gets a line with its
error, and the command then exits with 1.
"""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError

from mlcore.rows import BadFile, Row, read_rows
from mlcore.scorer import Scorer
from moderation.jobs.scoring import checked_assessments
from moderation.management.base import HeedCommand
from moderation.models import Policy
from moderation.queries.policy import current_policy
from moderation.refusals import Refused
from moderation.results import describe_assessment
from moderation.serving import active_scorer
from moderation.submissions import clean_text

BATCH_ROWS = 512
BATCH_CHARACTERS = 1_000_000


class Command(HeedCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help='CSV or JSON Lines with "text" and an optional "id", or -')

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        policy, scorer = current_policy(), None
        total = failed = 0
        for batch in _batches(read_rows(file, required=["text"], optional=["id", "external_id"])):
            # Loaded late, so that a wrong file is refused without waiting for the model.
            scorer = scorer or active_scorer(self.say)[1]
            ids = [_id_of(row, number) for number, row in enumerate(batch, start=total + 1)]
            for result in _score(ids, batch, scorer, policy):
                failed += "error" in result
                self.stdout.write(json.dumps(result))
            total += len(batch)
        if failed:
            raise CommandError(f'{failed:,} of {total:,} rows were not scored. See their "error".')


def _id_of(row: Row, number: int) -> str:
    return row.values.get("id") or row.values.get("external_id") or str(number)


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    try:
        for row in rows:
            batch.append(row)
            characters += len(row.values.get("text", ""))
            if len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except BadFile:
        if batch:
            yield batch  # The rows above the fault are good.
        raise
    if batch:
        yield batch


def _score(ids: list[str], rows: list[Row], scorer: Scorer, policy: Policy) -> list[dict[str, Any]]:
    texts, errors = {}, {}
    for index, row in enumerate(rows):
        try:
            if row.error:
                raise Refused("bad_row", row.error)
            texts[index] = clean_text(row.values["text"])
        except Refused as refusal:
            errors[index] = refusal.message
    try:
        results = dict(zip(texts, checked_assessments(scorer, list(texts.values())), strict=True))
    except Exception as error:
        if len(rows) > 1:  # One at a time, so that only the text at fault goes unscored.
            pairs = zip(ids, rows, strict=True)
            return [_score([row_id], [row], scorer, policy)[0] for row_id, row in pairs]
        errors[0] = (
            f"The model failed on this text ({type(error).__name__}). Have a person read it."
        )
    return [
        {"id": row_id, "error": f"Line {rows[index].line}: {errors[index]}"}
        if index in errors
        else describe_assessment(
            row_id,
            results[index],
            model=results[index].model,
            passages=map(asdict, results[index].passages),
            policy=policy,
        )
        for index, row_id in enumerate(ids)
    ]
