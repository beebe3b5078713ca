"""Quick heads: a logistic regression on what the starter saw, and on character n-grams.

Where the starter scores the reason itself, the head only learns a correction to that score, so
a few decisions move it a little and many move it far.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from mlcore.assessment import Floats
from mlcore.classifiers.hashing import Hashes, count_buckets, with_unit_rows
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Tensors
from mlcore.evaluation.calibration import logit, sigmoid
from mlcore.evaluation.metrics import Doubles, Flags
from mlcore.text.folding import fold

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NGRAM_SIZES = range(2, 6)
_MIXER = np.uint32(0x9E3779B1)

# How far each block of features may move the log-odds: the spread of its weights' prior.
EMBEDDING_SPREAD = 2.0
SCORES_SPREAD = 0.5
NGRAM_SPREAD = 3.0


@dataclass(frozen=True, eq=False)
class QuickHead:
    reason: str
    dense: Floats
    ngrams: Floats
    bias: float

    @classmethod
    def fit(
        cls, posts: Posts, positive: Flags, weights: Doubles, *, reason: str, seed: int
    ) -> Self:
        dense = _dense_features(posts)
        mean = dense.mean(axis=0)
        scale = _dense_scale(dense, posts.embeddings.shape[1])
        ngrams = posts.features(character_ngrams)
        # An n-gram that most posts share says little, so its weight is held closer to zero.
        seen_in = np.bincount(ngrams.indices, minlength=ngrams.shape[1])
        seen = np.flatnonzero(seen_in)
        rarity = 1 + np.log((1 + len(posts)) / (1 + seen_in[seen]))
        ngram_scale = NGRAM_SPREAD * rarity / np.sqrt(np.average(rarity**2, weights=seen_in[seen]))

        on_dense, on_seen, bias = _fit_logistic(
            (dense - mean) * scale,
            ngrams[:, seen],
            ngram_scale.astype(np.float32),
            posts.starter_log_odds(reason),
            positive,
            weights,
        )
        on_dense = on_dense * scale
        on_ngrams = np.zeros(ngrams.shape[1], dtype=np.float16)
        on_ngrams[seen] = on_seen
        return cls(reason, on_dense, on_ngrams.astype(np.float32), bias - float(mean @ on_dense))

    def log_odds(self, posts: Posts) -> Doubles:
        learned: Floats = (
            _dense_features(posts) @ self.dense + posts.features(character_ngrams) @ self.ngrams
        )
        return posts.starter_log_odds(self.reason) + learned + self.bias

    def tensors(self) -> Tensors:
        ngrams = self.ngrams.astype(np.float16)
        return {"dense": self.dense, "ngrams": ngrams, "bias": np.array([self.bias])}

    @classmethod
    def from_tensors(cls, tensors: Tensors, *, reason: str) -> Self:
        ngrams = tensors["ngrams"].astype(np.float32)
        return cls(reason, tensors["dense"], ngrams, float(tensors["bias"][0]))


def character_ngrams(texts: Sequence[str]) -> "csr_array":
    counts = count_buckets(map(_hash_ngrams, texts))
    return with_unit_rows(counts, 1 + np.log(counts.data))


def _hash_ngrams(text: str) -> Hashes:
    spaced = f" {' '.join(fold(text).text.split())} "
    letters = np.frombuffer(spaced.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    hashes, kept = letters * _MIXER, []
    for size in range(2, NGRAM_SIZES.stop):
        hashes = (hashes[:-1] + letters[size - 1 :]) * _MIXER
        if size in NGRAM_SIZES:
            kept.append(hashes)
    return np.concatenate(kept)


def _dense_features(posts: Posts) -> Floats:
    scores = logit(np.column_stack(list(posts.starter_scores.values())))
    return np.hstack([posts.embeddings, posts.signals, scores], dtype=np.float32)


def _dense_scale(dense: Floats, embedding_size: int) -> Floats:
    """Gives the embedding and the scores their spreads, whatever a starter's units are."""
    variances = dense.var(axis=0) + 1e-6
    scale: Floats = np.empty_like(variances)
    scale[:embedding_size] = EMBEDDING_SPREAD / np.sqrt(variances[:embedding_size].sum())
    scale[embedding_size:] = SCORES_SPREAD / np.sqrt(variances[embedding_size:].sum())
    return scale


def _fit_logistic(
    dense: Floats,
    sparse: "csr_array",
    sparse_scale: Floats,
    offset: Doubles,
    positive: Flags,
    weights: Doubles,
) -> tuple[Floats, Floats, float]:
    """Ridge logistic regression from an offset, which scikit-learn's has no place for."""
    from scipy.optimize import minimize

    def unpack(point: Doubles) -> tuple[Floats, Floats, float]:
        on_dense, on_sparse = np.split(point[:-1].astype(np.float32), [dense.shape[1]])
        return on_dense, on_sparse * sparse_scale, float(point[-1])

    def loss(point: Doubles) -> tuple[float, Doubles]:
        on_dense, on_sparse, bias = unpack(point)
        log_odds = offset + dense @ on_dense + sparse @ on_sparse + bias
        errors = (weights * (sigmoid(log_odds) - positive)).astype(np.float32)
        value = weights @ (np.logaddexp(0.0, log_odds) - positive * log_odds)
        slopes = np.concatenate([errors @ dense, (errors @ sparse) * sparse_scale]) + point[:-1]
        return value + point[:-1] @ point[:-1] / 2, np.append(slopes, errors.sum())

    start = np.zeros(dense.shape[1] + sparse.shape[1] + 1)
    options = {"maxiter": 100, "ftol": 1e-5, "maxcor": 5}
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)
