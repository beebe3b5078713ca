"""The forum paper's baseline: lemmas without stop words, TF-IDF and logistic regression.

Lemmas are hashed where the paper keeps a vocabulary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Self
from zlib import crc32

import numpy as np

from mlcore.assessment import Floats
from mlcore.augment.copies import make_copies
from mlcore.classifiers.hashing import count_buckets, with_unit_rows
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Setup
from mlcore.classifiers.shelf import Entry, Shelf
from mlcore.classifiers.words import content_words
from mlcore.evaluation.metrics import Doubles, Flags
from mlcore.wordnet.lookup import lemma

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_INVERSE_PENALTY = 3.0


@dataclass(frozen=True, eq=False)
class TfidfLogistic:
    idf: Floats
    weights: Floats
    bias: float

    @classmethod
    def fit(
        cls, posts: Posts, positive: Flags, weights: Doubles, *, reason: str, setup: Setup
    ) -> Self:
        from scipy.sparse import vstack
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.linear_model import LogisticRegression

        counts, rows = posts.features(count_words), np.arange(len(posts))
        copies = make_copies(posts.texts, setup.recipe, setup.seed)
        if copies.texts:
            counts = vstack([counts, count_words(copies.texts)], format="csr")
            rows = np.concatenate([rows, copies.rows])
        idf = _as_stored(TfidfTransformer().fit(counts).idf_)
        model = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", random_state=0)
        model.fit(_tfidf(counts, idf), positive[rows], sample_weight=weights[rows])
        return cls(idf, _as_stored(model.coef_[0]), float(model.intercept_[0]))

    def log_odds(self, posts: Posts) -> Doubles:
        scores = _tfidf(posts.features(count_words), self.idf) @ self.weights
        return np.asarray(scores, dtype=np.float64) + self.bias

    def save(self, shelf: Shelf) -> Entry:
        tensors = {"idf": self.idf.astype(np.float16), "words": self.weights.astype(np.float16)}
        return {"file": shelf.put_tensors(tensors), "bias": self.bias}

    @classmethod
    def load(cls, entry: Entry, shelf: Shelf, *, reason: str) -> Self:
        tensors = shelf.get_tensors(entry["file"])
        return cls(_as_stored(tensors["idf"]), _as_stored(tensors["words"]), entry["bias"])


def count_words(texts: Sequence[str]) -> "csr_array":
    hashes = (np.fromiter(map(_hash_lemma, content_words(text)), np.uint32) for text in texts)
    return count_buckets(hashes)


def _as_stored(values: Doubles) -> Floats:
    return values.astype(np.float16).astype(np.float32)


def _tfidf(counts: "csr_array", idf: Floats) -> "csr_array":
    return with_unit_rows(counts, counts.data * idf[counts.indices])


@lru_cache(maxsize=50_000)
def _hash_lemma(word: str) -> int:
    return crc32(lemma(word).encode())
