"""The forum paper's third model: a fine-tuned BERT-family encoder, which reasons can share."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

import numpy as np
from filelock import FileLock

from mlcore.assessment import Floats
from mlcore.augment.recipe import Recipe
from mlcore.cache import cache_folder
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Setup
from mlcore.classifiers.shelf import Entry, Shelf
from mlcore.encoder.folder import DESCRIPTION, WEIGHTS, content_hash
from mlcore.encoder.serving import Encoder
from mlcore.encoder.windows import by_document
from mlcore.evaluation.metrics import Doubles, Flags
from mlcore.text.folding import fold

_TEXTS_AT_ONCE = 256
_KEPT_IN_CACHE = 4


class Task(NamedTuple):
    """One reason's training rows."""

    texts: Sequence[str]
    positive: Flags
    weights: Doubles
    recipe: Recipe


@dataclass(frozen=True)
class TunedEncoder:
    """The two files of a stored encoder. Equal content is one encoder, however often it is read."""

    description: bytes = field(repr=False)
    weights: bytes = field(repr=False)

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        return cls((folder / DESCRIPTION).read_bytes(), (folder / WEIGHTS).read_bytes())

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Each text's log-odds for each reason: the mean over its sentences, as in training."""
        encoder, means = _open(self), []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            folded = [fold(text).text for text in texts[start : start + _TEXTS_AT_ONCE]]
            documents = encoder.windower.documents(folded)
            means += [own.mean(axis=0) for own in by_document(encoder.run(documents)[1], documents)]
        return np.array(means)


@dataclass(frozen=True, eq=False)
class FineTuned:
    encoder: TunedEncoder
    column: int

    @classmethod
    def fit(
        cls, posts: Posts, positive: Flags, weights: Doubles, *, reason: str, setup: Setup
    ) -> Self:
        task = Task(posts.texts, positive, weights, setup.recipe)
        return cls.fit_together({reason: task}, setup)[reason]

    @classmethod
    def fit_together(cls, tasks: Mapping[str, Task], setup: Setup) -> dict[str, Self]:
        """One encoder for all the reasons, so that serving them costs one more pass and no more."""
        from mlcore.classifiers.bert_training import fine_tune

        encoder = fine_tune(list(tasks.values()), setup)
        return {reason: cls(encoder, column) for column, reason in enumerate(tasks)}

    def log_odds(self, posts: Posts) -> Doubles:
        return posts.reread(self.encoder)[:, self.column].astype(np.float64)

    def save(self, shelf: Shelf) -> Entry:
        return {
            "description": shelf.put(self.encoder.description, ".json"),
            "file": shelf.put(self.encoder.weights, ".safetensors"),
            "column": self.column,
        }

    @classmethod
    def load(cls, entry: Entry, shelf: Shelf, *, reason: str) -> Self:
        encoder = TunedEncoder(shelf.get(entry["description"]), shelf.get(entry["file"]))
        return cls(encoder, entry["column"])


@lru_cache(maxsize=2)
def _open(tuned: TunedEncoder) -> Encoder:
    with TemporaryDirectory() as scratch:
        files = [Path(scratch, DESCRIPTION), Path(scratch, WEIGHTS)]
        for path, content in zip(files, (tuned.description, tuned.weights), strict=True):
            path.write_bytes(content)
        _make_room_for(content_hash(files))
        return Encoder(Path(scratch), "int8", None)


def _make_room_for(key: str) -> None:
    """Each retraining derives serving files anew, and they would fill the disk in the end."""
    marks = cache_folder("fine-tuned")
    with FileLock(marks.with_suffix(".lock")):
        (marks / key).touch()
        for stale in sorted(marks.iterdir(), key=lambda m: m.stat().st_mtime)[:-_KEPT_IN_CACHE]:
            for derived in cache_folder("serving").glob(f"{stale.name}-*"):
                shutil.rmtree(derived, ignore_errors=True)
            stale.unlink()
