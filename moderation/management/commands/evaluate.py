"""Measure how well Heed would learn a new reason from a labelled file.

Both files have the columns text and label (0 or 1), and may have id. The install is not changed.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import CommandError, CommandParser
from django.db import connection

from mlcore.classifiers import CLASSIFIERS
from mlcore.classifiers.posts import Posts, Summary
from mlcore.evaluation.metrics import Doubles, Flags
from mlcore.learning.experiment import learn_new_reason, measure, require_both, without_starter
from mlcore.reader import Reader, open_starter
from mlcore.rows import BadFile, parse_label, read_rows
from mlcore.scorer import Scorer
from mlcore.starter.model import SHIPPED
from moderation.actions.readings import BATCH
from moderation.actions.versions import folder_of
from moderation.hashes import duplicate_key
from moderation.management.base import HeedCommand
from moderation.models import ModelVersion


@dataclass(frozen=True)
class Labelled:
    ids: list[str]
    texts: list[str]
    positive: Flags


class Command(HeedCommand):
    needs_install = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--train", required=True, metavar="FILE", help="CSV or JSON Lines")
        parser.add_argument("--test", required=True, metavar="FILE")
        parser.add_argument(
            "--model",
            choices=["auto", *CLASSIFIERS],
            default="auto",
            help="auto chooses as retraining does",
        )
        parser.add_argument(
            "--no-augment", action="store_true", help="train on the rows as given (the default)"
        )
        parser.add_argument("--seed", type=int, default=0, metavar="N")
        parser.add_argument(
            "--predictions", type=Path, metavar="OUT", help='write {"id", "score"} lines here'
        )

    def handle(
        self, *args: Any, model: str, seed: int, predictions: Path | None, **options: Any
    ) -> None:
        if seed < 0:
            raise CommandError("--seed must be 0 or more.")
        inputs = [Path(options[name]).resolve() for name in ("train", "test")]
        if predictions and predictions.resolve() in inputs:
            raise CommandError("--predictions names an input file, which it would overwrite.")
        train, test = _read(options["train"]), _read(options["test"])
        texts = train.texts + test.texts
        _, groups = np.unique(list(map(duplicate_key, texts)), return_inverse=True)
        train_rows, test_rows = np.split(np.arange(len(texts)), [len(train.texts)])
        try:
            require_both(train.positive, groups[train_rows])
        except ValueError as error:
            raise CommandError(f"{options['train']}: {error}") from error

        posts = without_starter(texts) if model == "lr" else self._posts(texts)
        self.say(f"Training on {len(train_rows):,} rows")
        kinds = list(CLASSIFIERS) if model == "auto" else [model]
        head = learn_new_reason(
            posts.take(train_rows), train.positive, groups[train_rows], kinds=kinds, seed=seed
        )
        scores = head.probability(posts.take(test_rows))
        if predictions:
            _write(predictions, test.ids, scores)

        unseen = ~np.isin(groups[test_rows], groups[train_rows])
        if copies := (~unseen).sum():
            self.say(f"Left out of the figures as copies of training rows: {copies:,}")
        positive = test.positive[unseen]
        self.stdout.write(f"Model: {head.kind}")
        self.stdout.write(f"Trained on: {_counted(train.positive)}")
        self.stdout.write(f"Tested on: {_counted(positive)}")
        if positive.all() or not positive.any():
            no_figures = "There are no figures, since they need unseen test rows with each label."
            if not predictions:
                raise CommandError(no_figures)
            self.say(no_figures)
            return
        figures = measure(positive, scores[unseen], groups[test_rows][unseen], seed=seed)
        for name, interval in figures.items():
            self.stdout.write(f"{name}: {interval}")

    def _posts(self, texts: list[str]) -> Posts:
        reader = self._reader()
        self.say(f"Reading {len(texts):,} texts")
        readings = [
            Summary.of(reading)
            for start in range(0, len(texts), BATCH)
            for reading in reader.read(texts[start : start + BATCH])
        ]
        return Posts.from_readings(texts, readings)

    def _reader(self) -> Reader:
        """The active version's starter, or the shipped one where nothing is installed yet."""
        installed = ModelVersion._meta.db_table in connection.introspection.table_names()
        if installed and (active := ModelVersion.objects.filter(active=True).first()):
            return Scorer.load(folder_of(active), progress=self.say).reader
        shipped = open_starter(SHIPPED, progress=self.say)
        return Reader(shipped, shipped)


def _read(path: str) -> Labelled:
    """One bad row stops it, since figures from part of a file would mislead."""
    ids: list[str] = []
    texts, labels = [], []
    for row in read_rows(path, required=["text", "label"], optional=["id"]):
        try:
            if row.error:
                raise ValueError(row.error)
            labels.append(parse_label(row.values["label"]))
        except ValueError as error:
            raise BadFile(f"{path}, line {row.line}: {error}") from None
        ids.append(row.values.get("id", str(len(ids) + 1)))
        texts.append(row.values["text"])
    if not texts:
        raise BadFile(f"{path} has a header and no rows.")
    return Labelled(ids, texts, np.array(labels, dtype=bool))


def _write(path: Path, ids: list[str], scores: Doubles) -> None:
    rows = ({"id": id_, "score": score} for id_, score in zip(ids, scores.tolist(), strict=True))
    try:
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    except OSError as error:
        raise CommandError(f"{path} cannot be written: {error.strerror}.") from error


def _counted(positive: Flags) -> str:
    return f"{len(positive):,} rows, {positive.sum():,} positive"
