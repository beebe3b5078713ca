"""Turn texts into batches of token windows that cover every sentence once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mlcore.assessment import Floats
from mlcore.text.sentences import Span, split_sentences

T = TypeVar("T")

WINDOW_TOKENS = 144
# A window sees the end of the one before it, so that a phrase across the cut is still read whole.
LEAD_IN_TOKENS = 14


@dataclass(frozen=True)
class Window:
    ids: list[int]
    sentences: list[Span]
    """Where each sentence lies among the ids."""


@dataclass(frozen=True)
class Document:
    windows: list[Window]
    sentences: list[Span]
    """Where each sentence of the windows lies in the text."""

    @property
    def sentence_lengths(self) -> list[int]:
        return [end - start for window in self.windows for start, end in window.sentences]


@dataclass(frozen=True)
class Batch:
    ids: NDArray[np.int64]
    mask: NDArray[np.int64]
    pool: Floats
    """(window, sentence, token): 1 where the token is in the sentence. Spare rows are all 0."""


class Windower:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A post that spells out a control token is still only text.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self.first, self.last = tokenizer.encode("").ids

    def documents(self, texts: Sequence[str]) -> list[Document]:
        spans = [split_sentences(text) for text in texts]
        sentences = [text[a:b] for text, own in zip(texts, spans, strict=True) for a, b in own]
        encoded = iter(self.tokenizer.encode_batch_fast(sentences, add_special_tokens=False))
        return [self._pack(own, [e.ids for e in islice(encoded, len(own))]) for own in spans]

    def _pack(self, spans: list[Span], tokens: list[list[int]]) -> Document:
        room = WINDOW_TOKENS - LEAD_IN_TOKENS - 2
        parts = [
            (span, ids[start : start + room])
            for span, ids in zip(spans, tokens, strict=True)
            for start in range(0, len(ids), room)
        ] or [((0, 0), [self.last])]
        windows = [Window([self.first], [])]
        for _, ids in parts:
            if len(windows[-1].ids) + len(ids) >= WINDOW_TOKENS:
                windows.append(Window([self.first, *windows[-1].ids[1:][-LEAD_IN_TOKENS:]], []))
            window = windows[-1]
            window.sentences.append((len(window.ids), len(window.ids) + len(ids)))
            window.ids.extend(ids)
        for window in windows:
            window.ids.append(self.last)
        return Document(windows, [span for span, _ in parts])


def by_document(rows: Floats, documents: Sequence[Document]) -> list[Floats]:
    """Views of an array that has a row for each sentence of all the documents."""
    return np.split(rows, np.cumsum([len(document.sentences) for document in documents])[:-1])


def by_token_budget(
    things: Sequence[T], windows: Callable[[T], Sequence[Window]], budget: int
) -> Iterator[list[T]]:
    """Groups of things of like length, whose windows hold about `budget` tokens with padding."""

    def longest(thing: T) -> int:
        return max(len(window.ids) for window in windows(thing))

    group: list[T] = []
    rows = 0
    for thing in sorted(things, key=longest):
        if group and (rows + len(windows(thing))) * longest(thing) > budget:
            yield group
            group, rows = [], 0
        group.append(thing)
        rows += len(windows(thing))
    if group:
        yield group


def collate(windows: Sequence[Window]) -> Batch:
    length = max(len(window.ids) for window in windows)
    sentences = max(len(window.sentences) for window in windows)
    ids = np.zeros((len(windows), length), dtype=np.int64)
    mask = np.zeros_like(ids)
    pool = np.zeros((len(windows), sentences, length), dtype=np.float32)
    for row, window in enumerate(windows):
        ids[row, : len(window.ids)] = window.ids
        mask[row, : len(window.ids)] = 1
        for index, (start, end) in enumerate(window.sentences):
            pool[row, index, start:end] = 1
    return Batch(ids, mask, pool)
