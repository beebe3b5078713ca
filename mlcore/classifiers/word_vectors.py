"""Pretrained word vectors, found by a word's hash. Which words they cover owes nothing to posts."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np

from mlcore.assessment import Floats, ModelUnavailable
from mlcore.classifiers.hashing import Hashes
from mlcore.classifiers.own_encoder import on_disk, own_architecture
from mlcore.classifiers.shelf import Tensors
from mlcore.classifiers.words import words
from mlcore.evaluation.metrics import Rows

MOST_WORDS = 50_000
"""GloVe's files list the commonest first."""
OWN_DIMENSIONS = 128
UNKNOWN = 0


@dataclass(frozen=True, eq=False)
class WordVectors:
    hashes: Hashes
    """Sorted."""
    table: Floats
    """A row of zeros for an unknown word, and then one for each hash."""

    @classmethod
    def of(cls, vocabulary: list[str], vectors: Floats) -> Self:
        hashes, first = np.unique(_hashes(vocabulary), return_index=True)
        scaled = (vectors[first] - vectors.mean(axis=0)) / (vectors.std() or 1.0)
        table = np.vstack([np.zeros_like(scaled[:1]), scaled]).astype(np.float16)
        return cls.from_tensors({"hashes": hashes, "table": table})

    def rows(self, text: str) -> Rows:
        """Each word's row in the table. An empty text reads as one unknown word."""
        hashes = _hashes(words(text) or [""])
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, places + 1, UNKNOWN)

    def tensors(self) -> Tensors:
        return {"hashes": self.hashes, "table": self.table.astype(np.float16)}

    @classmethod
    def from_tensors(cls, tensors: Tensors) -> Self:
        return cls(tensors["hashes"], tensors["table"].astype(np.float32))


@lru_cache(maxsize=1)
def pretrained_vectors(glove: Path | None) -> WordVectors:
    return WordVectors.of(*(_read_glove(glove) if glove else _from_base_model()))


def _read_glove(path: Path) -> tuple[list[str], Floats]:
    vocabulary: list[str] = []
    vectors: list[Floats] = []
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line in islice(filter(str.strip, file), MOST_WORDS):
                # Some of Stanford's words hold a space, so the numbers are counted from the end.
                word, *numbers = line.rstrip().rsplit(" ", len(vectors[0]) if vectors else -1)
                vectors.append(np.array(numbers, dtype=np.float32))
                vocabulary.append(word.lower())
        table = np.array(vectors)
        if table.ndim != 2 or table.shape[1] < 2 or not np.isfinite(table).all():
            raise ValueError("it holds no vectors")
    except (OSError, ValueError) as error:
        raise ModelUnavailable(
            f"The word vectors in {path} cannot be read ({error}). Each line must be a word and "
            "its numbers, as in GloVe's unzipped .txt files."
        ) from error
    return vocabulary, table


def _from_base_model() -> tuple[list[str], Floats]:
    """The whole words of the starter's base model, which is here already, in fewer dimensions."""
    from mlcore.encoder.network import Network, hush_transformers, load_windower

    hush_transformers()
    architecture = on_disk(own_architecture())
    ids = load_windower(architecture).tokenizer.get_vocab()
    vocabulary = sorted(filter(str.isalnum, ids))
    table = Network(architecture).body.get_input_embeddings().weight.detach().numpy()
    vectors = table[[ids[word] for word in vocabulary]]
    directions = np.linalg.eigh(np.cov(vectors.T))[1][:, -OWN_DIMENSIONS:]
    # The model spells these in pieces, and an LSTM that cannot see a negation is of little use.
    negations = ["don't", "can't", "won't", "didn't", "isn't", "doesn't", "wasn't", "couldn't"]
    negations += [word.replace("'", "") for word in negations]
    vectors = np.vstack([table[[ids["not"]] * len(negations)], vectors])
    return [*negations, *vocabulary], (vectors @ directions).astype(np.float32)


def _hashes(vocabulary: list[str]) -> Hashes:
    return np.array([crc32(word.encode()) for word in vocabulary], dtype=np.uint32)
