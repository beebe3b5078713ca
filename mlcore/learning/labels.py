"""The labels of one reason, or of the disturbing-content score."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from hashlib import sha256
from typing import NamedTuple, Self

import numpy as np

from mlcore.evaluation.metrics import Doubles, Flags, Rows
from mlcore.evaluation.splits import count_groups

FEWEST = 5
"""Different `learn` posts of each kind, below which cross-validation can tell nothing."""


class Label(NamedTuple):
    row: int
    """Which of the posts it is about."""
    positive: bool
    group: int
    """Shared by a post's revisions and duplicates."""
    check: bool = False
    """Set aside for the gate: it never trains, tunes or calibrates."""
    firm: bool = True
    """Otherwise it may train, but never evaluates."""
    trust: float = 1.0
    """Its weight in training."""
    chance: float = 1.0
    """With which the post was shown to a person."""
    recorded_at: float = 0.0


@dataclass(frozen=True, eq=False)
class Labels:
    """`Label`s, by column."""

    rows: Rows
    positive: Flags
    groups: Rows
    check: Flags
    firm: Flags
    trust: Doubles
    chance: Doubles
    recorded_at: Doubles

    @classmethod
    def of(cls, labels: Sequence[Label]) -> Self:
        table = np.array(labels, dtype=list(Label.__annotations__.items()))
        return cls(*(np.ascontiguousarray(table[name]) for name in Label._fields))

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, wanted: Flags) -> Self:
        return type(self)(*(getattr(self, column.name)[wanted] for column in fields(self)))

    @property
    def to_learn(self) -> Self:
        return self.where(~self.check)

    @property
    def to_check(self) -> Self:
        return self.where(self.check & self.firm)

    @property
    def positives(self) -> int:
        """Different posts with a firm positive label."""
        return count_groups(self.groups, self.firm & self.positive)

    @property
    def negatives(self) -> int:
        return count_groups(self.groups, self.firm & ~self.positive)

    @property
    def enough_to_learn(self) -> bool:
        return min(self.to_learn.positives, self.to_learn.negatives) >= FEWEST

    @property
    def digest(self) -> str:
        """Changes when a label does, and not when other reasons' labels shift the rows."""
        columns = (self.positive, self.check, self.firm, self.trust, self.recorded_at)
        return sha256(b"".join(column.tobytes() for column in columns)).hexdigest()

    def balanced_weights(self) -> Doubles:
        """Both classes weigh the same, and a flood of copies weighs as much as one post.

        Each class gets the geometric mean of the two sizes: with the plain mean, thousands of
        accepts would make five rejections look like thousands, and the head would overfit them.
        """
        _, post, copies = np.unique(
            self.groups * 2 + self.positive, return_inverse=True, return_counts=True
        )
        weights = self.trust / copies[post]
        sizes = np.bincount(self.positive, weights=weights)
        per_label: Doubles = np.sqrt(sizes.prod()) / np.where(self.positive, sizes[1], sizes[0])
        return per_label * weights
