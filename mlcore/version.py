"""A model version: what a community has taught, on top of a starter."""

from dataclasses import dataclass, field

import numpy as np

from mlcore.assessment import DISTURBING
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Classifier
from mlcore.disturbing import Ensemble
from mlcore.evaluation.calibration import Calibration
from mlcore.evaluation.metrics import Doubles

FLOORED = frozenset({DISTURBING, "suicidal-ideation", "unsafe-contact", "encourages-harm"})
"""The scores that guard a child. Learning can raise them above the starter's, never lower them."""


@dataclass(frozen=True)
class Provenance:
    digest: str
    """Of the labels that it was trained on and judged by."""
    labels_until: float
    """When the newest of them was recorded, in seconds since 1970."""
    provisional: bool
    """Judged by cross-validation alone: it may order the queue, and must never automate."""
    plan: str = ""
    """A digest of the pin and the augmentation that it was chosen under."""


@dataclass(frozen=True)
class Head:
    """The learned model of one reason."""

    kind: str
    classifier: Classifier
    calibration: Calibration
    provenance: Provenance

    def probability(self, posts: Posts) -> Doubles:
        return self.calibration.probability(self.classifier.log_odds(posts))


@dataclass(frozen=True)
class Refit:
    """The disturbing-content ensemble, refitted from responders' verdicts."""

    ensemble: Ensemble
    provenance: Provenance

    def probability(self, posts: Posts) -> Doubles:
        return np.asarray(self.ensemble.probability(posts.signals), dtype=np.float64)


@dataclass(frozen=True)
class Footing:
    """The starters that a version stands on, by fingerprint."""

    starter: str
    floor: str
    """The shipped starter. It differs from `starter` where an admin has added their own."""

    @property
    def key(self) -> str:
        """Readings made under one key are interchangeable."""
        return self.starter if self.starter == self.floor else f"{self.starter}+{self.floor}"


@dataclass(frozen=True)
class Version:
    footing: Footing
    heads: dict[str, Head] = field(default_factory=dict)
    refit: Refit | None = None

    def learned(self, slug: str) -> Head | Refit | None:
        return self.refit if slug == DISTURBING else self.heads.get(slug)

    def score(self, posts: Posts, slug: str) -> Doubles | None:
        """The probabilities that it serves for a reason or `DISTURBING`, if it has a model."""
        learned = self.learned(slug)
        if learned is None:
            return posts.starter_scores.get(slug)
        return above_floor(learned.probability(posts), posts, slug)


def above_floor(learned: Doubles, posts: Posts, slug: str) -> Doubles:
    if slug in FLOORED and slug in posts.starter_scores:
        return np.maximum(learned, posts.starter_scores[slug])
    return learned
