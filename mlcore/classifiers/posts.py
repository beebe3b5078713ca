"""Texts with what the starter made of them: the input of every classifier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from mlcore.assessment import DISTURBING, Floats, Reading
from mlcore.evaluation.calibration import logit
from mlcore.evaluation.metrics import Doubles, Rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Extractor = Callable[[Sequence[str]], "csr_array"]
Rereader = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True, eq=False)
class Summary:
    """The part of a `Reading` that learning needs, and so the part worth keeping."""

    reasons: dict[str, float]
    disturbing: float
    signals: Floats
    embedding: Floats

    @classmethod
    def of(cls, reading: Reading) -> "Summary":
        return cls(reading.reasons, reading.disturbing, reading.signals.copy(), reading.embedding)


@dataclass(frozen=True, eq=False)
class Posts:
    texts: Sequence[str]
    embeddings: Floats
    signals: Floats
    starter_scores: dict[str, Doubles]
    """By slug, and under `DISTURBING`."""
    _taken_from: "tuple[Posts, Rows] | None" = None
    _features: "dict[Extractor, csr_array]" = field(default_factory=dict, init=False)
    _reread: dict[Rereader, dict[str, Floats]] = field(default_factory=dict, init=False)

    @classmethod
    def from_readings(cls, texts: Sequence[str], readings: Sequence[Reading | Summary]) -> "Posts":
        scores = {
            slug: np.array([reading.reasons[slug] for reading in readings])
            for slug in sorted(readings[0].reasons if readings else ())
        }
        scores[DISTURBING] = np.array([reading.disturbing for reading in readings])
        return cls(
            texts,
            np.array([reading.embedding for reading in readings], dtype=np.float32),
            np.array([reading.signals for reading in readings], dtype=np.float32),
            scores,
        )

    def __len__(self) -> int:
        return len(self.texts)

    def starter_log_odds(self, slug: str) -> Doubles:
        """Even odds where the starter has no score."""
        scores = self.starter_scores.get(slug)
        return np.zeros(len(self)) if scores is None else logit(scores)

    def take(self, rows: Rows) -> "Posts":
        whole, ours = self._taken_from or (self, np.arange(len(self)))
        return Posts(
            [self.texts[row] for row in rows],
            self.embeddings[rows],
            self.signals[rows],
            {slug: scores[rows] for slug, scores in self.starter_scores.items()},
            (whole, ours[rows]),
        )

    def features(self, extract: Extractor) -> "csr_array":
        """A row for each text, extracted once for all reasons and all folds."""
        if self._taken_from:
            whole, rows = self._taken_from
            return whole.features(extract)[rows]
        if extract not in self._features:
            self._features[extract] = extract(self.texts)
        return self._features[extract]

    def reread(self, read: Rereader) -> Floats:
        """Like `features`, but for a costly reader: only these texts are read, and each once."""
        whole = self._taken_from[0] if self._taken_from else self
        known = whole._reread.setdefault(read, {})
        if new := [text for text in dict.fromkeys(self.texts) if text not in known]:
            known.update(zip(new, read(new), strict=True))
        return np.array([known[text] for text in self.texts])
