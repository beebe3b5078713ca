"""Turns a classifier's log-odds into the probability at the community's true rate."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.evaluation.metrics import Doubles, Flags

_SLOPES = (0.1, 20.0)
"""Always positive, so that calibration never reorders posts."""
_PRIOR_VARIANCE = 4.0


def sigmoid(log_odds: Doubles) -> Doubles:
    # NaN stands for a row that a model has no held-out score for, and stays so.
    with np.errstate(invalid="ignore"):
        return np.exp(-np.logaddexp(0.0, -log_odds))


def logit(probabilities: Doubles) -> Doubles:
    # A rule's flat 0 or 1 must not be so certain that no number of decisions can move it.
    bounded = np.clip(probabilities, 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))


@dataclass(frozen=True)
class Calibration:
    slope: float
    intercept: float

    def log_odds(self, log_odds: Doubles) -> Doubles:
        return self.slope * log_odds + self.intercept

    def probability(self, log_odds: Doubles) -> Doubles:
        return sigmoid(self.log_odds(log_odds))

    @classmethod
    def fit(cls, log_odds: Doubles, positive: Flags, weights: Doubles) -> Self:
        """Platt scaling of held-out log-odds, from a classifier that trained on balanced classes.

        A row's weight is the number of posts that it stands for. The fit is shrunk towards the
        plain correction for the balancing, which keeps a handful of labels from giving certainty.
        """
        from scipy.optimize import minimize

        shares = weights / weights.mean()
        prior = np.array([1.0, np.log(shares[positive].sum() / shares[~positive].sum())])

        def loss(point: Doubles) -> tuple[float, Doubles]:
            scaled = point[0] * log_odds + point[1]
            errors = shares * (sigmoid(scaled) - positive)
            pull = (point - prior) / _PRIOR_VARIANCE
            value = shares @ (np.logaddexp(0.0, scaled) - positive * scaled)
            gradient = np.array([errors @ log_odds, errors.sum()])
            return value + pull @ (point - prior) / 2, gradient + pull

        best = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=[_SLOPES, (None, None)])
        return cls(float(best.x[0]), float(best.x[1]))
