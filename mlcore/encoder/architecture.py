"""What an encoder is made of and what it predicts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np

from mlcore.assessment import Floats
from mlcore.evaluation.calibration import sigmoid

Formulation = Literal["multi-label", "classification", "regression"]


@dataclass(frozen=True)
class Source:
    """One task that an encoder learns. Its outputs are signals for the ensemble."""

    name: str
    formulation: Formulation
    labels: dict[str, str]
    """Each label, with the words in which a responder is told of it."""
    anywhere: bool = False
    """True if one sentence can make a label true of the whole text; else the tone of all counts."""
    log_odds: bool = False
    """Hand on log-odds: probabilities crowd at 0 and 1, where a close proxy still ranks well."""
    weight: float = 1.0
    """Its share of a shared encoder's loss."""

    @property
    def outputs(self) -> list[str]:
        return [f"{self.name}:{label}" for label in self.labels]

    def signals(self, logits: Floats) -> Floats:
        if self.log_odds or self.formulation == "regression":
            return logits
        if self.formulation == "classification":
            odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
            return np.asarray(odds / odds.sum(axis=-1, keepdims=True), dtype=np.float32)
        return np.asarray(sigmoid(logits.astype(np.float64)), dtype=np.float32)


@dataclass(frozen=True)
class Architecture:
    base: str
    """A BERT-family model: its name on the Hugging Face hub, or a folder."""
    sources: tuple[Source, ...]
    revision: str | None = None
    pooling: Literal["mean", "cls"] = "mean"
    head_layers: tuple[int, ...] = ()
    """The widths of the ReLU layers between the pooled vector and a source's outputs."""

    @property
    def outputs(self) -> list[str]:
        return [output for source in self.sources for output in source.outputs]

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        sources = tuple(Source(**source) for source in data["sources"])
        return cls(**{**data, "sources": sources, "head_layers": tuple(data["head_layers"])})


@dataclass(frozen=True)
class Example:
    text: str
    targets: Mapping[str, float] = field(default_factory=dict)
    """By output, such as "emotion:joy". An output that is left out is unknown and costs no loss."""
    evidence: tuple[int, int] | None = None
    """Where in the text the targets hold, if that is known. They are false of the rest."""


def columns(sources: Sequence[Source]) -> Iterator[tuple[Source, slice]]:
    """Each source, with where its outputs lie among those of all."""
    start = 0
    for source in sources:
        yield source, slice(start, start + len(source.labels))
        start += len(source.labels)
