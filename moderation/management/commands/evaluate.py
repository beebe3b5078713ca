"""Measure how well Heed would learn a new reason from a labelled file.

Both files have the columns text and label (0 or 1), and may have id. The install is not changed.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import connection

from mlcore.augment.recipe import SYNONYMS, Recipe
from mlcore.classifiers.blend import Blend
from mlcore.classifiers.posts import Posts
from mlcore.evaluation.metrics import Doubles, Flags
from mlcore.learning.experiment import (
    NEW_REASON,
    learn_new_reason,
    measure,
    read_posts,
    require_both,
    without_starter,
)
from mlcore.learning.plan import CHOICES, Plan
from mlcore.reader import Reader, open_starter
from mlcore.rows import BadFile, parse_label, read_rows
from mlcore.scorer import Scorer
from mlcore.starter.model import SHIPPED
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
            choices=list(CHOICES),
            default="auto",
            help="auto chooses as retraining does",
        )
        augmentation = parser.add_mutually_exclusive_group()
        augmentation.add_argument(
            "--no-augment", action="store_true", help="train on the rows as given"
        )
        augmentation.add_argument(
            "--augment",
            nargs=2,
            metavar=("ALPHA", "N"),
            help="N copies from each of the four operations, changing the share ALPHA of the words",
        )
        augmentation.add_argument(
            "--search-augment", action="store_true", help="search for each operation's ALPHA and N"
        )
        parser.add_argument("--synonyms", choices=list(SYNONYMS), default="wordnet")
        parser.add_argument(
            "--bert-model",
            default=settings.BERT_MODEL,
            metavar="NAME",
            help="fine-tune this BERT-family model or folder, with the forum paper's settings",
        )
        parser.add_argument(
            "--glove",
            type=Path,
            default=settings.GLOVE_FILE,
            metavar="FILE",
            help="word vectors for lstm",
        )
        parser.add_argument(
            "--seconds", type=int, default=Plan.seconds, metavar="N", help="the time budget"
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
        plan = _plan(model, options)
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

        with_quick_head = model in ("auto", "quick", "blend")
        posts = self._posts(texts) if with_quick_head else without_starter(texts)
        self.say(f"Training on {len(train_rows):,} rows")
        head, contest = learn_new_reason(
            posts.take(train_rows),
            train.positive,
            groups[train_rows],
            plan=plan,
            seed=seed,
            detail=self.say,
        )
        for kind, held_out in contest.held_out.items():
            self.say(f"Validation AUC of {kind}: {contest.lesson.auc(held_out):.3f}")
        scores = head.probability(posts.take(test_rows))
        if predictions:
            _write(predictions, test.ids, scores)

        unseen = ~np.isin(groups[test_rows], groups[train_rows])
        if copies := (~unseen).sum():
            self.say(f"Left out of the figures as copies of training rows: {copies:,}")
        positive = test.positive[unseen]
        self.stdout.write(f"Model: {head.kind}")
        if isinstance(blend := head.classifier, Blend):
            self.stdout.write(f"Made of: {', '.join(part.kind for part in blend.parts)}")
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
        return read_posts(reader.read, texts)

    def _reader(self) -> Reader:
        """The active version's starter, or the shipped one where nothing is installed yet."""
        installed = ModelVersion._meta.db_table in connection.introspection.table_names()
        if installed and (active := ModelVersion.objects.filter(active=True).first()):
            return Scorer.load(folder_of(active), progress=self.say).reader
        shipped = open_starter(SHIPPED, progress=self.say)
        return Reader(shipped, shipped)


def _plan(model: str, options: dict[str, Any]) -> Plan:
    if options["seconds"] < 0:
        raise CommandError("--seconds must be 0 or more.")
    modes = {"no_augment": "off", "augment": "fixed", "search_augment": "search"}
    mode = next((mode for option, mode in modes.items() if options[option]), "auto")
    alpha, n = options["augment"] or (0, 0)
    try:
        recipe = Recipe.of_all(float(alpha), int(n), options["synonyms"])
    except ValueError as error:
        raise CommandError(f"--augment takes a share and a count, such as 0.1 4: {error}") from None
    return Plan(
        {NEW_REASON: model},
        mode,
        recipe,
        options["seconds"],
        bert_model=options["bert_model"],
        glove=options["glove"],
    )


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
