"""Quick heads: a logistic regression on the starter's embedding and on character n-grams.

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
from mlcore.classifiers.protocol import Setup
from mlcore.classifiers.shelf import Entry, Shelf
from mlcore.evaluation.calibration import sigmoid
from mlcore.evaluation.metrics import Doubles, Flags
from mlcore.text.folding import fold

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LONGEST_NGRAM = 4
_MIXER = np.uint32(0x9E3779B1)

# How far each block of features may move the log-odds: the spread of its weights' prior.
EMBEDDING_SPREAD = 1.5
NGRAM_SPREAD = 4.0
LOUD_SHARE = 0.05
"""A direction with more than this share of the embedding's variance is damped."""


@dataclass(frozen=True, eq=False)
class QuickHead:
    reason: str
    dense: Floats
    ngrams: Floats
    bias: float

    @classmethod
    def fit(
        cls, posts: Posts, positive: Flags, weights: Doubles, *, reason: str, setup: Setup
    ) -> Self:
        mean = posts.embeddings.mean(axis=0)
        flattening = _flattening(posts.embeddings - mean)
        ngrams = posts.features(character_ngrams)
        # An n-gram that most posts share says little, so its weight is held closer to zero.
        seen_in = np.bincount(ngrams.indices, minlength=ngrams.shape[1])
        seen = np.flatnonzero(seen_in)
        rarity = 1 + np.log((1 + len(posts)) / (1 + seen_in[seen]))
        ngram_scale = NGRAM_SPREAD * rarity / np.sqrt(np.average(rarity**2, weights=seen_in[seen]))

        on_dense, on_seen, bias = _fit_logistic(
            (posts.embeddings - mean) @ flattening,
            ngrams[:, seen],
            ngram_scale.astype(np.float32),
            posts.starter_log_odds(reason),
            positive,
            weights,
        )
        on_dense = flattening @ on_dense
        on_ngrams = np.zeros(ngrams.shape[1], dtype=np.float16)
        on_ngrams[seen] = on_seen
        return cls(reason, on_dense, on_ngrams.astype(np.float32), bias - float(mean @ on_dense))

    def log_odds(self, posts: Posts) -> Doubles:
        learned: Floats = (
            posts.embeddings @ self.dense + posts.features(character_ngrams) @ self.ngrams
        )
        return posts.starter_log_odds(self.reason) + learned + self.bias

    def save(self, shelf: Shelf) -> Entry:
        file = shelf.put_tensors({"dense": self.dense, "ngrams": self.ngrams.astype(np.float16)})
        return {"file": file, "bias": self.bias}

    @classmethod
    def load(cls, entry: Entry, shelf: Shelf, *, reason: str) -> Self:
        tensors = shelf.get_tensors(entry["file"])
        return cls(reason, tensors["dense"], tensors["ngrams"].astype(np.float32), entry["bias"])


def character_ngrams(texts: Sequence[str]) -> "csr_array":
    counts = count_buckets(map(_hash_ngrams, texts))
    return with_unit_rows(counts, 1 + np.log(counts.data))


def _hash_ngrams(text: str) -> Hashes:
    spaced = f" {' '.join(fold(text).text.split())} "
    letters = np.frombuffer(spaced.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    hashes, kept = letters * _MIXER, []
    for size in range(2, LONGEST_NGRAM + 1):
        hashes = (hashes[:-1] + letters[size - 1 :]) * _MIXER
        kept.append(hashes)
    return np.concatenate(kept)


def _flattening(centred: Floats) -> Floats:
    """A matrix that damps the embedding's loudest directions, and gives the whole its spread.

    The starter was tuned for crisis and abuse, so a few directions hold most of the variance.
    Left alone they would drown what a new reason is about.
    """
    variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
    variances = variances.clip(min=1e-12)
    damping = 1 / np.sqrt(variances + LOUD_SHARE * variances.sum())
    scale = EMBEDDING_SPREAD * damping / np.sqrt(variances @ damping**2)
    return np.asarray(directions * scale, dtype=np.float32)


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
