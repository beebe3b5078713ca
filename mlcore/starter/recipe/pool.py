"""A body of training examples, and how much of it each epoch sees."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

from mlcore.encoder.architecture import Example
from mlcore.starter.recipe.open_data import lot

HELD_OUT = 0.12

Keyed = Iterable[tuple[str, Example]]


@dataclass(frozen=True)
class Pool:
    name: str
    training: list[Example]
    held_out: list[Example]
    """Never trained on. They stop training early, and fit the ensemble and the thresholds."""
    per_epoch: int
    vary: Callable[[Example, random.Random], Example] | None = None

    @classmethod
    def split(
        cls,
        name: str,
        keyed: Keyed,
        per_epoch: int,
        most_held_out: int,
        vary: Callable[[Example, random.Random], Example] | None = None,
        held_out_share: float = HELD_OUT,
    ) -> Self:
        """Examples with one key, such as the parts of one post, stay on one side in every pool."""
        training: list[Example] = []
        held_out: list[Example] = []
        for key, example in keyed:
            (held_out if lot(key) < held_out_share else training).append(example)
        random.Random(name).shuffle(training)
        random.Random(name).shuffle(held_out)
        return cls(name, training, held_out[:most_held_out], per_epoch, vary)

    def draw(self, epoch: int, chance: random.Random) -> list[Example]:
        """The next examples in turn, so that none is seen twice before all are seen once."""
        places = range(epoch * self.per_epoch, (epoch + 1) * self.per_epoch)
        examples = [self.training[place % len(self.training)] for place in places]
        return [self.vary(example, chance) for example in examples] if self.vary else examples

    def scaled(self, share: float) -> Self:
        """A smaller pool for a quick build. It keeps enough held-out rows to fit an ensemble."""
        kept = max(100, round(len(self.held_out) * share**0.5))
        return replace(
            self, per_epoch=math.ceil(self.per_epoch * share), held_out=self.held_out[:kept]
        )
