"""A task's rows, and samples of them."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from mlcore.classifiers.words import words
from mlcore.evaluation.metrics import Flags, Rows
from mlcore.rows import parse_label, read_rows

TASKS = (
    "suicidal_forum",
    "rule_legal_advice",
    "rule_spam",
    "suicidal_level",
    "rule_stress",
    "suicidal_teen",
    "offensive_tweets",
)


@dataclass(frozen=True)
class Labelled:
    texts: list[str]
    positive: Flags

    @classmethod
    def read(cls, data: Path, name: str, split: str) -> Self:
        path = data / "tasks" / f"{name}.{split}.jsonl"
        rows = [row.values for row in read_rows(path, required=["text", "label"])]
        labels = [parse_label(row["label"]) for row in rows]
        return cls([row["text"] for row in rows], np.array(labels, dtype=bool))

    @cached_property
    def plain(self) -> list[str]:
        """Each text without its case and punctuation."""
        return [" ".join(words(text)) for text in self.texts]

    @property
    def groups(self) -> Rows:
        """Equal for copies of a text."""
        return np.unique(self.plain, return_inverse=True)[1]

    def take(self, rows: Rows) -> Self:
        return type(self)([self.texts[row] for row in rows], self.positive[rows])

    def sample(self, positives: int, negatives: int, seed: int = 0) -> Rows:
        """Up to so many rows of each kind, with no text twice."""
        random = np.random.default_rng(seed)
        rows = random.permutation(np.unique(self.groups, return_index=True)[1])
        ones, zeros = rows[self.positive[rows]], rows[~self.positive[rows]]
        return np.concatenate([ones[:positives], zeros[:negatives]])

    def write(self, path: Path) -> Path:
        pairs = zip(self.texts, self.positive, strict=True)
        path.write_text("".join(json.dumps({"text": t, "label": int(p)}) + "\n" for t, p in pairs))
        return path
