"""What every classifier offers. Calibration and thresholds are not its business."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol, Self

from mlcore.augment.recipe import Recipe
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.shelf import Entry, Shelf
from mlcore.evaluation.metrics import Doubles, Flags


@dataclass(frozen=True)
class Setup:
    """How to train. Each kind takes what applies to it."""

    seed: int = 0
    recipe: Recipe = field(default_factory=Recipe)
    bert_model: str | None = None
    glove: Path | None = None
    deadline: float = math.inf
    """On `time.monotonic`'s clock. A network cuts its training short to meet it."""
    detail: Callable[[str], None] = lambda message: None

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def with_share(self, share: float) -> Self:
        """With only this share of the time that is left."""
        return replace(self, deadline=time.monotonic() + share * self.seconds_left)


class Classifier(Protocol):
    def log_odds(self, posts: Posts) -> Doubles:
        """A score for each post, which does not depend on the other posts. Imports no torch."""

    def save(self, shelf: Shelf) -> Entry:
        """Stores all that it learned, as numbers alone: no string from a post may be stored."""

    @classmethod
    def load(cls, entry: Entry, shelf: Shelf, *, reason: str) -> Self: ...


class Learner(Classifier, Protocol):
    """A classifier that learns from labels, where a blend is put together from such."""

    @classmethod
    def fit(
        cls, posts: Posts, positive: Flags, weights: Doubles, *, reason: str, setup: Setup
    ) -> Self:
        """Learns one reason. The caller's weights already balance the classes."""
