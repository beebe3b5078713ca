"""Trains the model that will face the gate. Nothing here may be given a `check` row."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from mlcore.classifiers import CLASSIFIERS
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Classifier
from mlcore.disturbing import Ensemble
from mlcore.evaluation.calibration import Calibration, logit, sigmoid
from mlcore.evaluation.gate import auc_change
from mlcore.evaluation.metrics import Doubles, Flags
from mlcore.evaluation.splits import assign_folds
from mlcore.learning.labels import Labels
from mlcore.version import Head, Provenance, Refit

_MANY_OF_EACH = 200
"""From here three folds say as much as five, in half the time."""

Predict = Callable[[Posts], Doubles]


@contextmanager
def _one_thread() -> Iterator[None]:
    """BLAS threads spin while they wait, so beside a busy scorer they slow a fit tenfold."""
    # The limit reaches only the libraries that are loaded, and SciPy brings a BLAS of its own.
    import scipy.optimize  # noqa: F401
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


@dataclass(frozen=True)
class Lesson:
    """The `learn` labels of one reason, or of `DISTURBING`, with their posts."""

    slug: str
    posts: Posts
    labels: Labels
    seed: int = 0

    @_one_thread()
    def fit_head(
        self, provenance: Provenance, kinds: Sequence[str] = tuple(CLASSIFIERS)
    ) -> tuple[Head, Doubles]:
        """The cheapest of `kinds` that no other clearly beats, calibrated.

        Also returns its cross-validated probability for each firm label.
        """
        firm = self.labels.where(self.labels.firm)
        held_out = {kind: self._cross_validate(partial(self._predictor, kind)) for kind in kinds}

        def clearly_beaten(kind: str) -> bool:
            return any(
                auc_change(firm.positive, firm.groups, held_out[other], held_out[kind]).low > 0
                for other in kinds
                if other != kind
            )

        kind = min(kinds, key=clearly_beaten)
        calibration = Calibration.fit(held_out[kind], firm.positive, 1 / firm.chance)
        head = Head(kind, self._classifier(kind, self.labels), calibration, provenance)
        return head, calibration.probability(held_out[kind])

    @_one_thread()
    def fit_ensemble(self, shipped: Ensemble, provenance: Provenance) -> tuple[Refit, Doubles]:
        """Always from the starter's weights, so that one bad month is not built upon."""
        held_out = self._cross_validate(partial(self._ensemble_predictor, shipped))
        return Refit(self._ensemble(shipped, self.labels), provenance), sigmoid(held_out)

    @_one_thread()
    def replay(self, incumbent: Head | Refit, shipped: Ensemble) -> Doubles:
        """The incumbent's cross-validated probabilities, on the folds that its challenger had.

        It was trained on many of these rows and would look perfect on them. So it is trained
        again for each fold, on the labels that existed in its day.
        """
        known = self.labels.recorded_at <= incumbent.provenance.labels_until
        if isinstance(incumbent, Refit):
            return sigmoid(self._cross_validate(partial(self._ensemble_predictor, shipped), known))
        held_out = self._cross_validate(partial(self._predictor, incumbent.kind), known)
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
            if seen.positive.any() and not seen.positive.all():
                unseen = (folds == fold) & labels.firm
                log_odds[unseen] = train(seen)(self.posts.take(labels.rows[unseen]))
        return log_odds[labels.firm]

    def _classifier(self, kind: str, labels: Labels) -> Classifier:
        posts, weights = self.posts.take(labels.rows), labels.balanced_weights()
        return CLASSIFIERS[kind].fit(
            posts, labels.positive, weights, reason=self.slug, seed=self.seed
        )

    def _predictor(self, kind: str, labels: Labels) -> Predict:
        return self._classifier(kind, labels).log_odds

    def _ensemble(self, shipped: Ensemble, labels: Labels) -> Ensemble:
        signals = self.posts.signals[labels.rows]
        return shipped.refit(signals, labels.positive, sample_weight=labels.trust)

    def _ensemble_predictor(self, shipped: Ensemble, labels: Labels) -> Predict:
        refitted = self._ensemble(shipped, labels)
        return lambda posts: logit(np.asarray(refitted.probability(posts.signals), np.float64))
