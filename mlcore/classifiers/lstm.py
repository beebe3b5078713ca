"""The forum paper's second model: two LSTM and two linear layers over pretrained word vectors.

It is trained in torch and served in NumPy. A long text is read in pieces, and the linear layers
see the highest value that each unit reached anywhere in it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.assessment import Floats
from mlcore.augment.copies import with_copies
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Setup
from mlcore.classifiers.shelf import Entry, Shelf, Tensors
from mlcore.classifiers.word_vectors import WordVectors, pretrained_vectors
from mlcore.evaluation.calibration import sigmoid
from mlcore.evaluation.metrics import Doubles, Flags, Rows

LAYERS = 2
PIECE_WORDS = 48
_TEXTS_AT_ONCE = 64


@dataclass(frozen=True)
class Pieces:
    rows: Rows
    """(piece, word): rows of the word vectors."""
    present: Flags
    """False where `rows` is padding."""
    owners: Rows
    """Which text each piece is from."""

    @classmethod
    def of(cls, texts: Sequence[Rows]) -> Self:
        parts = [np.array_split(text, -(-len(text) // PIECE_WORDS)) for text in texts]
        lengths = np.array([len(piece) for own in parts for piece in own])
        present = np.arange(lengths.max()) < lengths[:, None]
        rows = np.zeros(present.shape, dtype=np.intp)
        rows[present] = np.concatenate(texts)
        return cls(rows, present, np.repeat(np.arange(len(texts)), list(map(len, parts))))


@dataclass(frozen=True, eq=False)
class Lstm:
    vectors: WordVectors
    weights: Tensors
    """Under torch's names."""

    @classmethod
    def fit(
        cls, posts: Posts, positive: Flags, weights: Doubles, *, reason: str, setup: Setup
    ) -> Self:
        from threadpoolctl import threadpool_limits

        from mlcore.classifiers.lstm_training import train_lstm

        vectors = pretrained_vectors(setup.glove)
        seen = with_copies(posts.texts, setup.recipe, setup.seed)
        texts = list(map(vectors.rows, seen.texts))
        positive, weights = positive[seen.rows], weights[seen.rows]
        # Its steps are so small that more threads would mostly wait for each other.
        with threadpool_limits(1):
            return cls(vectors, train_lstm(vectors.table, texts, positive, weights, setup))

    def log_odds(self, posts: Posts) -> Doubles:
        texts, weights = list(map(self.vectors.rows, posts.texts)), self.weights
        starts = range(0, len(texts), _TEXTS_AT_ONCE)
        pooled = np.concatenate([self._pool(texts[i : i + _TEXTS_AT_ONCE]) for i in starts])
        hidden = np.maximum(pooled @ weights["hidden.weight"].T + weights["hidden.bias"], 0)
        return np.asarray(hidden @ weights["last.weight"][0] + weights["last.bias"], np.float64)

    def save(self, shelf: Shelf) -> Entry:
        vectors = shelf.put_tensors(self.vectors.tensors())
        return {"file": shelf.put_tensors(self.weights), "vectors": vectors}

    @classmethod
    def load(cls, entry: Entry, shelf: Shelf, *, reason: str) -> Self:
        vectors = WordVectors.from_tensors(shelf.get_tensors(entry["vectors"]))
        return cls(vectors, shelf.get_tensors(entry["file"]))

    def _pool(self, texts: Sequence[Rows]) -> Floats:
        pieces = Pieces.of(texts)
        states = self.vectors.table[pieces.rows.T]
        for layer in range(LAYERS):
            states = self._layer(states, layer)
        highest = np.where(pieces.present.T[..., None], states, -1).max(axis=0)
        firsts = np.searchsorted(pieces.owners, np.arange(len(texts)))
        return np.asarray(np.maximum.reduceat(highest, firsts), dtype=np.float32)

    def _layer(self, inputs: Floats, layer: int) -> Floats:
        """(word, piece, unit), in and out."""
        from_input, from_state, bias, other_bias = (
            self.weights[f"lstm.{name}_l{layer}"]
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        state = cell = np.zeros((inputs.shape[1], from_state.shape[1]), dtype=np.float32)
        states = []
        for word in inputs:
            gates = word @ from_input.T + state @ from_state.T + bias + other_bias
            admit, keep, new, show = np.split(gates, 4, axis=1)
            cell = sigmoid(keep) * cell + sigmoid(admit) * np.tanh(new)
            state = sigmoid(show) * np.tanh(cell)
            states.append(state)
        return np.stack(states)
