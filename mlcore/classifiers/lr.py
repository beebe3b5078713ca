"""The forum paper's baseline: nltk preprocessing, TF-IDF and logistic regression.

nltk's lemmatiser and stop list need a download, so its Snowball stemmer and scikit-learn's stop
list stand in. Words are hashed where the paper keeps a vocabulary.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Self
from zlib import crc32

import numpy as np

from mlcore.assessment import Floats
from mlcore.classifiers.hashing import Hashes, count_buckets, with_unit_rows
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Tensors
from mlcore.evaluation.metrics import Doubles, Flags
from mlcore.text.folding import fold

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
        cls, posts: Posts, positive: Flags, weights: Doubles, *, reason: str, seed: int
    ) -> Self:
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.linear_model import LogisticRegression

        counts = posts.features(count_words)
        idf = TfidfTransformer().fit(counts).idf_.astype(np.float16)
        model = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", random_state=seed)
        model.fit(_tfidf(counts, idf), positive, sample_weight=weights)
        tensors = {"idf": idf, "words": model.coef_[0].astype(np.float16), "bias": model.intercept_}
        return cls.from_tensors(tensors, reason=reason)

    def log_odds(self, posts: Posts) -> Doubles:
        scores = _tfidf(posts.features(count_words), self.idf) @ self.weights
        return np.asarray(scores, dtype=np.float64) + self.bias

    def tensors(self) -> Tensors:
        return {
            "idf": self.idf.astype(np.float16),
            "words": self.weights.astype(np.float16),
            "bias": np.array([self.bias]),
        }

    @classmethod
    def from_tensors(cls, tensors: Tensors, *, reason: str) -> Self:
        idf, words = tensors["idf"].astype(np.float32), tensors["words"].astype(np.float32)
        return cls(idf, words, float(tensors["bias"][0]))


def count_words(texts: Sequence[str]) -> "csr_array":
    return count_buckets(map(_word_hasher(), texts))


def _tfidf(counts: "csr_array", idf: Floats) -> "csr_array":
    return with_unit_rows(counts, counts.data * idf[counts.indices])


@cache
def _word_hasher() -> Callable[[str], Hashes]:
    from nltk.stem.snowball import EnglishStemmer
    from nltk.tokenize import RegexpTokenizer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    tokenizer, stemmer = RegexpTokenizer(r"\w+(?:'\w+)?"), EnglishStemmer()

    @lru_cache(maxsize=50_000)
    def hash_stem(word: str) -> int:
        return crc32(stemmer.stem(word).encode())

    def hash_words(text: str) -> Hashes:
        words = (w for w in tokenizer.tokenize(fold(text).text) if w not in ENGLISH_STOP_WORDS)
        return np.fromiter(map(hash_stem, words), dtype=np.uint32)

    return hash_words
