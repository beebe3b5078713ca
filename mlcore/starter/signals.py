"""Run a starter's encoders over texts, for each sentence's signals."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from mlcore.assessment import Floats
from mlcore.encoder.serving import Encoder, Precision
from mlcore.encoder.windows import by_document
from mlcore.starter.alone import reread_alone
from mlcore.starter.second_look import Plan, SecondLook
from mlcore.text.folding import Folded, fold
from mlcore.text.sentences import Span

T = TypeVar("T")

# One thread's share of work: enough to fill batches, and small enough to keep all threads busy.
SHARE_CHARACTERS = 50_000


@dataclass(frozen=True)
class Sentences:
    """A text's sentences, with a row for each in the arrays."""

    text: str
    folded: Folded
    spans: tuple[Span, ...]
    tokens: list[int]
    vectors: Floats
    signals: Floats


class SignalReader:
    """One shared encoder, or one for each source. All have one base model, and so one tokenizer."""

    def __init__(
        self,
        folder: Path,
        encoders: Sequence[str],
        second_look: Plan | None,
        *,
        precision: Precision = "int8",
        threads: int | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.encoders = [Encoder(folder / name, precision, progress) for name in encoders]
        self.wording = {
            output: label
            for encoder in self.encoders
            for source in encoder.architecture.sources
            for output, label in zip(source.outputs, source.labels.values(), strict=True)
        }
        self.second_look = second_look and SecondLook(
            second_look,
            Encoder(folder / second_look.encoder, precision, progress),
            list(self.wording),
        )
        self.threads = threads or _cores()

    def read(self, texts: Sequence[str], finish: Callable[[Sentences], T]) -> list[T]:
        """`finish` runs on the threads too, so that its Python overlaps the others' inference."""

        def work(share: list[int]) -> list[tuple[int, T]]:
            results = map(finish, self._sentences([texts[i] for i in share]))
            return list(zip(share, results, strict=True))

        shares = list(self._shares(texts))
        if len(shares) == 1:
            done = dict(work(shares[0]))
        else:
            with ThreadPoolExecutor(self.threads) as pool:
                done = dict(pair for part in pool.map(work, shares) for pair in part)
        return [done[i] for i in range(len(texts))]

    def _shares(self, texts: Sequence[str]) -> Iterator[list[int]]:
        limit = min(SHARE_CHARACTERS, sum(map(len, texts)) // (2 * self.threads) + 500)
        share: list[int] = []
        size = 0
        # The longest first, so that no thread is left with an essay when the others are done.
        for index in sorted(range(len(texts)), key=lambda i: -len(texts[i])):
            share.append(index)
            size += len(texts[index])
            if size >= limit:
                yield share
                share, size = [], 0
        if share:
            yield share

    def _sentences(self, texts: Sequence[str]) -> Iterator[Sentences]:
        folded = [fold(text) for text in texts]
        plain_texts = [text.text for text in folded]
        documents = self.encoders[0].windower.documents(plain_texts)
        outputs = [encoder.run(documents) for encoder in self.encoders]
        for encoder, (_, own) in zip(self.encoders, outputs, strict=True):
            names = encoder.architecture.outputs
            if columns := [i for i, name in enumerate(names) if name.startswith("concern:")]:
                reread_alone(encoder, columns, plain_texts, documents, by_document(own, documents))
        vectors = by_document(outputs[0][0], documents)
        signals = by_document(np.concatenate([own for _, own in outputs], axis=1), documents)
        if self.second_look:
            self.second_look.correct(plain_texts, documents, signals)
        for row, (plain, document) in enumerate(zip(folded, documents, strict=True)):
            spans = tuple(plain.span(*span) for span in document.sentences)
            yield Sentences(
                texts[row], plain, spans, document.sentence_lengths, vectors[row], signals[row]
            )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
