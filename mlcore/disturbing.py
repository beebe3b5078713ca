"""MTLHealth's last step: a logistic regression over the source tasks' outputs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.assessment import Floats, Signal
from mlcore.evaluation.calibration import sigmoid

# The pull of a fit towards zero, and of a refit towards the weights that it starts from: the
# inverse variance of a weight's prior, per typical spread of its signal.
FIT_SHRINKAGE = 10.0
REFIT_SHRINKAGE = 20.0
# So that a signal that hardly varied in the fit cannot earn a huge weight.
LEAST_SPREAD = 0.4
LEAST_STRENGTH = 0.1
MOST_SIGNALS = 5


@dataclass(frozen=True)
class Ensemble:
    names: tuple[str, ...]
    labels: tuple[str, ...]
    """Each signal in a responder's words."""
    weights: tuple[float, ...]
    bias: float
    usual: tuple[float, ...]
    """Each signal's mean in harmless texts."""
    spread: tuple[float, ...]

    @classmethod
    def fit(
        cls,
        wording: Mapping[str, str],
        texts: Sequence[Floats],
        labels: ArrayLike,
        *,
        using: Collection[str],
        rising: Collection[str] = (),
    ) -> Self:
        """Fit to texts, each given as its sentences' signals. A text is as bad as its worst one.

        Only the signals in `using` get a weight, and those in `rising` never a negative one.
        """
        wanted = np.asarray(labels, dtype=np.float64)
        bounds = [
            (0, 0) if name not in using else (0 if name in rising else None, None)
            for name in wording
        ]
        signals = np.stack([sentences.mean(axis=0) for sentences in texts])
        start = cls((), (), (), 0.0, (), ()).widened(wording, signals)
        fitted = start = replace(start, usual=tuple(signals[wanted < 0.5].mean(axis=0).tolist()))
        # Which sentence is the worst depends on the weights, so the two are settled in turn.
        for _ in range(4):
            fitted = start._solve(signals, wanted, np.ones(len(wanted)), FIT_SHRINKAGE, bounds)
            signals = np.stack([text[fitted.log_odds(text).argmax()] for text in texts])
        return fitted

    def refit(
        self, signals: ArrayLike, labels: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit to new verdicts, shrunk towards these weights, so that a few move it a little."""
        wanted = np.asarray(labels, dtype=np.float64)
        weight = np.ones(len(wanted)) if sample_weight is None else np.asarray(sample_weight)
        return self._solve(np.asarray(signals), wanted, weight, REFIT_SHRINKAGE, None)

    def widened(self, wording: Mapping[str, str], signals: ArrayLike) -> Self:
        """With the further signals that end `wording` and `signals`, at no weight."""
        new = np.asarray(signals)[:, len(self.names) :]
        return replace(
            self,
            names=tuple(wording),
            labels=tuple(wording.values()),
            weights=(*self.weights, *[0.0] * new.shape[1]),
            usual=(*self.usual, *new.mean(axis=0).tolist()),
            spread=(*self.spread, *new.std(axis=0).clip(LEAST_SPREAD).tolist()),
        )

    def log_odds(self, signals: ArrayLike) -> Floats:
        # Not a matrix product: BLAS would start threads that fight the encoder's for the cores.
        total = (np.asarray(signals) * self._weights).sum(axis=-1) + self.bias
        return np.asarray(total, dtype=np.float32)

    def probability(self, signals: ArrayLike) -> Floats:
        return sigmoid(self.log_odds(signals).astype(np.float64)).astype(np.float32)

    def explain(self, signals: Floats) -> tuple[Signal, ...]:
        """The signals that were stronger than usual and so raised the score, the most first."""
        added = np.maximum(self._weights, 0) * (signals - self._usual)
        return tuple(
            Signal(self.names[i], self.labels[i], round(float(added[i]), 2))
            for i in np.argsort(-added)[:MOST_SIGNALS]
            if added[i] >= LEAST_STRENGTH
        )

    def to_json(self) -> dict[str, Any]:
        rows = zip(self.names, self.labels, self.weights, self.usual, self.spread, strict=True)
        return {"bias": self.bias, "signals": [list(row) for row in rows]}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        names, labels, weights, usual, spread = zip(*data["signals"], strict=True)
        return cls(names, labels, weights, data["bias"], usual, spread)

    @cached_property
    def _weights(self) -> NDArray[np.float64]:
        return np.array(self.weights)

    @cached_property
    def _usual(self) -> NDArray[np.float64]:
        return np.array(self.usual)

    def _solve(
        self,
        signals: NDArray[Any],
        wanted: NDArray[np.float64],
        weight: NDArray[Any],
        shrinkage: float,
        bounds: Sequence[tuple[float | None, float | None]] | None,
    ) -> Self:
        # scikit-learn shrinks only towards zero, and takes no bounds. Serving never gets here.
        from scipy.optimize import minimize

        inputs = np.column_stack([(signals - self._usual) / self.spread, np.ones(len(wanted))])
        before = self.log_odds(signals)
        pull = np.append(np.full(len(self.names), shrinkage), shrinkage / 100)

        def cost(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            logits = before + inputs @ change
            loss = weight @ (np.logaddexp(0, logits) - wanted * logits) + pull @ change**2 / 2
            return loss, inputs.T @ (weight * (sigmoid(logits) - wanted)) + pull * change

        limits = [*bounds, (None, None)] if bounds else None
        change = minimize(cost, np.zeros(len(pull)), jac=True, method="L-BFGS-B", bounds=limits).x
        moved = change[:-1] / self.spread
        return replace(
            self,
            weights=tuple((self._weights + moved).tolist()),
            bias=float(self.bias + change[-1] - moved @ self._usual),
        )
