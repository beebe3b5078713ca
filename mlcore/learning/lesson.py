"""Trains one reason's models, and scores each on rows that it did not see.

Nothing here may be given a `check` row.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mlcore.classifiers.blend import Blend, combine
from mlcore.classifiers.learners import LEARNERS
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Classifier, Setup
from mlcore.disturbing import Ensemble
from mlcore.evaluation.calibration import Calibration, logit, sigmoid
from mlcore.evaluation.metrics import Doubles, Flags, Rows, auc
from mlcore.evaluation.splits import assign_folds
from mlcore.learning.labels import Labels
from mlcore.version import Head, Provenance, Refit

NETWORKS = ("lstm", "bert")
"""Too slow to cross-validate. Each is trained once, without the validation rows, and so served."""
_MANY_OF_EACH = 200
"""From here three folds say as much as five, in half the time."""

Predict = Callable[[Posts], Doubles]


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS threads spin while they wait, so beside a busy scorer they slow a fit tenfold."""
    # The limit reaches only the libraries that are loaded, and SciPy brings a BLAS of its own.
    import scipy.optimize  # noqa: F401
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, user_api="blas"):
        yield


@dataclass(frozen=True)
class Lesson:
    """The `learn` labels of one reason, or of `DISTURBING`, with their posts.

    Held-out scores are log-odds for each firm label, and NaN where a network trained on it.
    """

    slug: str
    posts: Posts
    labels: Labels
    seed: int = 0
    validation_groups: Rows = field(default_factory=lambda: np.zeros(0, dtype=np.intp))

    @property
    def firm(self) -> Labels:
        return self.labels.where(self.labels.firm)

    @property
    def in_validation(self) -> Flags:
        return np.isin(self.labels.groups, self.validation_groups)

    @property
    def for_networks(self) -> Labels:
        return self.labels.where(~self.in_validation)

    @property
    def can_validate(self) -> bool:
        parts = (self.for_networks, self.labels.where(self.in_validation))
        return all(part.positives and part.negatives for part in parts)

    def fit(self, kind: str, labels: Labels, setup: Setup) -> Classifier:
        posts, weights = self.posts.take(labels.rows), labels.balanced_weights()
        return LEARNERS[kind].fit(posts, labels.positive, weights, reason=self.slug, setup=setup)

    def cross_validate(self, kind: str, setup: Setup, usable: Flags | None = None) -> Doubles:
        return self._cross_validate(lambda seen: self.fit(kind, seen, setup).log_odds, usable)

    def validate(self, network: Classifier) -> Doubles:
        unseen = self.in_validation[self.labels.firm]
        held_out = np.full(len(unseen), np.nan)
        held_out[unseen] = network.log_odds(self.posts.take(self.firm.rows[unseen]))
        return held_out

    def auc(self, held_out: Doubles) -> float:
        scored = ~np.isnan(held_out)
        return auc(self.firm.positive[scored], held_out[scored])

    def calibrate(self, held_out: Doubles) -> Calibration:
        scored = self.firm.where(~np.isnan(held_out))
        return Calibration.fit(held_out[~np.isnan(held_out)], scored.positive, 1 / scored.chance)

    def fit_ensemble(self, shipped: Ensemble, provenance: Provenance) -> tuple[Refit, Doubles]:
        """Always from the starter's weights, so that one bad month is not built upon."""
        held_out = self._cross_validate(partial(self._ensemble_predictor, shipped))
        return Refit(self._ensemble(shipped, self.labels), provenance), sigmoid(held_out)

    def replay(
        self, incumbent: Head | Refit, shipped: Ensemble, setup_for: Callable[[str], Setup]
    ) -> Doubles:
        """The incumbent's held-out probabilities, on the folds that its challenger had.

        It was trained on many of these rows and would look perfect on them. So it is trained
        again for each fold, on the labels that existed in its day.
        """
        known = self.labels.recorded_at <= incumbent.provenance.labels_until
        if isinstance(incumbent, Refit):
            return sigmoid(self._cross_validate(partial(self._ensemble_predictor, shipped), known))

        def again(kind: str) -> Doubles:
            if kind not in NETWORKS:
                return self.cross_validate(kind, setup_for(kind), known)
            seen = self.labels.where(known & ~self.in_validation)
            if self.can_validate and _has_both(seen):
                return self.validate(self.fit(kind, seen, setup_for(kind)))
            # With nothing to train it on again, it is judged as it is, which can only favour it.
            return incumbent.classifier.log_odds(self.posts.take(self.firm.rows))

        if isinstance(blend := incumbent.classifier, Blend):
            held_out = combine(blend.rule, blend.parts, [again(p.kind) for p in blend.parts])
        else:
            held_out = again(incumbent.kind)
        return incumbent.calibration.probability(held_out)

    def _cross_validate(
        self, train: Callable[[Labels], Predict], usable: Flags | None = None
    ) -> Doubles:
        """Log-odds for each firm label, from a model that saw nothing of its group."""
        labels = self.labels
        count = 3 if min(labels.positives, labels.negatives) >= _MANY_OF_EACH else 5
        folds = assign_folds(labels.positive, labels.groups, folds=count, seed=self.seed)
        log_odds = self.posts.starter_log_odds(self.slug)[labels.rows]
        for fold in np.unique(folds[labels.firm]):
            seen = labels.where((folds != fold) & (True if usable is None else usable))
            if _has_both(seen):
                unseen = (folds == fold) & labels.firm
                log_odds[unseen] = train(seen)(self.posts.take(labels.rows[unseen]))
        return log_odds[labels.firm]

    def _ensemble(self, shipped: Ensemble, labels: Labels) -> Ensemble:
        signals = self.posts.signals[labels.rows]
        return shipped.refit(signals, labels.positive, sample_weight=labels.trust)

    def _ensemble_predictor(self, shipped: Ensemble, labels: Labels) -> Predict:
        refitted = self._ensemble(shipped, labels)
        return lambda posts: logit(np.asarray(refitted.probability(posts.signals), np.float64))


def _has_both(labels: Labels) -> bool:
    return bool(labels.positive.any() and not labels.positive.all())
