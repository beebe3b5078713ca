"""Makes a recipe's copies. Only a classifier's `fit` calls it, on the rows that it trains on."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from mlcore.augment.operations import BY_NAME
from mlcore.augment.recipe import Recipe
from mlcore.augment.synonyms import synonyms_from
from mlcore.evaluation.metrics import Rows

MOST_COPIES = 60_000
"""Eighty copies of each of 20,000 posts would not fit in memory, so a sample of them is made."""


@dataclass(frozen=True)
class Copies:
    texts: list[str]
    rows: Rows
    """Which text each was made from."""


def make_copies(texts: Sequence[str], recipe: Recipe, seed: int) -> Copies:
    steps = [step for step in recipe.steps if step.alpha for _ in range(step.n)]
    if not steps:
        return Copies([], np.zeros(0, dtype=np.intp))
    chance, wanted = Random(seed), len(texts) * len(steps)
    drawn = sorted(chance.sample(range(wanted), min(wanted, MOST_COPIES)))
    synonyms = synonyms_from(recipe.synonyms, texts, seed)
    rows, made = np.divmod(drawn, len(steps))
    copies = [
        " ".join(BY_NAME[steps[n].operation](texts[row].split(), steps[n].alpha, synonyms, chance))
        for row, n in zip(rows, made, strict=True)
    ]
    return Copies(copies, rows)


def with_copies(texts: Sequence[str], recipe: Recipe, seed: int) -> Copies:
    """The texts themselves, followed by their copies."""
    copies = make_copies(texts, recipe, seed)
    return Copies([*texts, *copies.texts], np.concatenate([np.arange(len(texts)), copies.rows]))
