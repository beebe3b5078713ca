"""What a model makes of a text. Offsets are code points in the text as sent, end exclusive."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

DISTURBING = "disturbing"
"""The `Passage.reason` of a passage behind the disturbing-content score."""


class ModelUnavailable(Exception):
    """The model cannot be fetched or opened. The message names the cause and the fix."""


@dataclass(frozen=True)
class Passage:
    reason: str
    start: int
    end: int


@dataclass(frozen=True)
class Signal:
    """One input of the disturbing-content ensemble that raised a text."""

    name: str
    label: str
    """In a responder's words, such as "Self-harm"."""
    strength: float
    """The log-odds that it added."""


@dataclass(frozen=True)
class Reading:
    """What the starter makes of a text, before anything that a community has taught."""

    reasons: dict[str, float]
    """Only the built-in reasons that have a day-one model."""
    disturbing: float
    unread: bool
    passages: tuple[Passage, ...]
    raised_by: tuple[Signal, ...]
    signals: Floats
    """The ensemble's inputs, in the order of `Ensemble.names`."""
    embedding: Floats
    """The mean over all of the text's tokens."""
    sentences: tuple[tuple[int, int], ...]
    sentence_embeddings: Floats
    """A row for each of `sentences`, so that a learned head can point at its passage."""


@dataclass(frozen=True)
class Assessment:
    """What one model version makes of a text."""

    model: str
    reasons: dict[str, float]
    """Only the reasons that this version has a model for."""
    disturbing: float
    unread: bool
    passages: tuple[Passage, ...]
    raised_by: tuple[Signal, ...]
    reading: Reading
