"""Have a larger encoder read again the few passages of which the small one is unsure.

It costs eight times as much a token, so it reads only a short passage around the sentence in doubt.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlcore.assessment import Floats
from mlcore.encoder.serving import Encoder
from mlcore.encoder.windows import Document, by_document


@dataclass(frozen=True)
class Doubt:
    """Between these log-odds of a signal, a sentence is read again."""

    signal: str
    low: float
    high: float
    longest_text: int | None = None
    """In tokens. Longer texts are left to the small encoder."""


@dataclass(frozen=True)
class Plan:
    encoder: str
    """The name of its folder."""
    doubts: tuple[Doubt, ...]
    weight: float
    """Of its opinion, beside the small encoder's."""
    passage_tokens: int
    most_looks: int
    """For each text and doubt."""

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "doubts": tuple(Doubt(**doubt) for doubt in data["doubts"])})


class SecondLook:
    def __init__(self, plan: Plan, encoder: Encoder, names: Sequence[str]) -> None:
        self.plan = plan
        self.encoder = encoder
        architecture = encoder.architecture
        self.doubts = [
            (
                doubt,
                names.index(doubt.signal),
                [names.index(output) for output in source.outputs],
                [architecture.outputs.index(output) for output in source.outputs],
            )
            for doubt in plan.doubts
            for source in architecture.sources
            if doubt.signal in source.outputs
        ]

    def correct(
        self, texts: Sequence[str], documents: Sequence[Document], signals: Sequence[Floats]
    ) -> None:
        """Change, in place, the signals of each doubt's source."""
        for doubt, lead, ours, theirs in self.doubts:
            lengths = [document.sentence_lengths for document in documents]
            unseen = {
                row: np.ones(len(own), dtype=bool)
                for row, own in enumerate(lengths)
                if doubt.longest_text is None or sum(own) <= doubt.longest_text
            }
            # A look may clear a text's worst sentence, and so leave another in doubt.
            for _ in range(self.plan.most_looks):
                passages = {
                    row: self._passage(worst, lengths[row], fresh, signals[row][:, lead])
                    for row, fresh in unseen.items()
                    if fresh[worst := int(signals[row][:, lead].argmax())]
                    and doubt.low <= signals[row][worst, lead] <= doubt.high
                }
                if not passages:
                    break
                spans = {row: documents[row].sentences[part] for row, part in passages.items()}
                opinions = self._read([texts[r][s[0][0] : s[-1][1]] for r, s in spans.items()])
                for (row, part), opinion in zip(passages.items(), opinions, strict=True):
                    # The two may blame different sentences, so they are compared on the whole.
                    first = signals[row][part, ours].max(axis=0)
                    signals[row][part, ours] += self.plan.weight * (opinion[theirs] - first)
                    unseen[row][part] = False

    def _passage(self, worst: int, lengths: list[int], unseen: np.ndarray, scores: Floats) -> slice:
        """The sentence with as many neighbours as fit, the more worrying one first."""
        start, stop, tokens = worst, worst + 1, lengths[worst]
        while beside := [
            i
            for i in (start - 1, stop)
            if 0 <= i < len(lengths)
            and unseen[i]
            and tokens + lengths[i] <= self.plan.passage_tokens
        ]:
            chosen = max(beside, key=lambda i: scores[i])
            start, stop, tokens = (
                min(start, chosen),
                max(stop, chosen + 1),
                tokens + lengths[chosen],
            )
        return slice(start, stop)

    def _read(self, passages: list[str]) -> list[Floats]:
        documents = self.encoder.windower.documents(passages)
        return [own.max(axis=0) for own in by_document(self.encoder.run(documents)[1], documents)]
