"""Draws a network's training rows, so that each counts as much as its weight says."""

import numpy as np

from mlcore.evaluation.metrics import Doubles, Rows


def draw_rows(weights: Doubles, count: int, random: np.random.Generator) -> Rows:
    """Systematic sampling: a row that is owed one draw gets exactly one, where chance skips many.

    With 7% positives this passes over most of the negatives, which weighting the loss would not.
    """
    order = random.permutation(len(weights))
    reach = np.cumsum(weights[order])
    points = (random.random() + np.arange(count)) * reach[-1] / count
    return random.permutation(order[np.searchsorted(reach, points).clip(max=len(order) - 1)])
