"""Fit the ensemble, the reasons' scores and the thresholds, on rows that no encoder trained on.

The signals come from the int8 path that serves, so what is calibrated is what users get.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_curve

from mlcore.assessment import Floats
from mlcore.disturbing import Ensemble
from mlcore.starter.manifest import Manifest
from mlcore.starter.recipe.concern_data import CRISIS, SUICIDAL
from mlcore.starter.recipe.pool import Pool
from mlcore.starter.recipe.sources import CONCERN, CONDUCT, KIND, RUDENESS, TOXICITY
from mlcore.starter.second_look import Plan
from mlcore.starter.signals import SignalReader

# The share of harmless invented messages, most of them near misses, that may be urgent.
URGENT_FALSE_ALARMS = 0.05
# Each reason's label, and the signals that it may use. None stands for all of the ensemble's.
_REASONS: dict[str, tuple[str, list[str] | None]] = {
    "suicidal-ideation": (SUICIDAL, None),
    "offensive": (
        "conduct:offensive",
        ["conduct:offensive", "conduct:hate", *RUDENESS.outputs, *TOXICITY.outputs],
    ),
    **{
        slug: (f"conduct:{slug}", [f"conduct:{slug}"])
        for slug in ("unsafe-contact", "encourages-harm", "spam", "unclear")
    },
}
# The rules behind these give a confidence and not a fitted probability.
_RULE_THRESHOLDS = {"personal-information": 0.5, "unclear": 0.5}
# Thousands of easy negatives from other tasks would decide the fit.
_MOST_FROM_OTHER_POOLS = 250
_OWN_POOLS = {"invented", "independent", "rated", "mined", "planted", "forums"}


@dataclass(frozen=True)
class HeldOut:
    """Held-out examples as a starter's encoders read them."""

    wording: dict[str, str]
    pools: list[str]
    targets: list[dict[str, float]]
    signals: list[Floats]

    @classmethod
    def read(cls, reader: SignalReader, pools: Sequence[Pool]) -> Self:
        rows = [
            (pool.name, example)
            for pool in pools
            for example in pool.held_out[
                : None if pool.name in _OWN_POOLS else _MOST_FROM_OTHER_POOLS
            ]
        ]
        signals = reader.read([example.text for _, example in rows], lambda read: read.signals)
        targets = [dict(example.targets) for _, example in rows]
        return cls(reader.wording, [name for name, _ in rows], targets, signals)

    def labelled(self, output: str, pool: str | None = None) -> tuple[list[Floats], list[float]]:
        rows = [
            i
            for i, known in enumerate(self.targets)
            if output in known and pool in {None, self.pools[i]}
        ]
        return [self.signals[i] for i in rows], [self.targets[i][output] for i in rows]

    def fit(self, output: str, using: Collection[str] | None = None) -> Ensemble:
        if using is None:
            # Spam or rudeness says nothing of whether the writer is safe, either way.
            using = self.wording.keys() - CONDUCT.outputs - set(RUDENESS.outputs)
        rising = {*CONDUCT.outputs, *TOXICITY.outputs, *CONCERN.outputs}
        rising |= set(KIND.outputs) if output == CRISIS else set()
        return Ensemble.fit(self.wording, *self.labelled(output), using=using, rising=rising)


def text_scores(ensemble: Ensemble, texts: Sequence[Floats]) -> Floats:
    return np.array([ensemble.probability(sentences).max() for sentences in texts])


def stack(encoders: tuple[str, ...], second_look: Plan | None, held_out: HeldOut) -> Manifest:
    ensemble = held_out.fit(CRISIS)
    texts, labels = held_out.labelled(CRISIS, "independent")
    harmless = text_scores(ensemble, texts)[np.array(labels) == 0]
    thresholds = {"urgent": float(np.quantile(harmless, 1 - URGENT_FALSE_ALARMS))}
    reasons = {}
    for slug, (output, using) in _REASONS.items():
        if using is None or held_out.wording.keys() & using:
            reasons[slug] = held_out.fit(output, using)
            texts, labels = held_out.labelled(output)
            thresholds[slug] = best_threshold(
                np.array(labels) >= 0.5, text_scores(reasons[slug], texts)
            )
    rounded = {name: round(value, 2) for name, value in thresholds.items()}
    return Manifest(encoders, second_look, rounded | _RULE_THRESHOLDS, ensemble, reasons)


def best_threshold(labels: ArrayLike, scores: Floats) -> float:
    """Where F1 is highest, of the thresholds that a slider can show."""
    precision, recall, thresholds = precision_recall_curve(labels, scores.round(2).clip(0.01, 0.99))
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-9))[:-1]
    return float(thresholds[f1.argmax()])
