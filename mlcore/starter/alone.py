"""Read a text's most worrying sentences again, each with nothing around it.

Context tells a quotation from a confession, but a calm page can also talk down the one sentence
that matters. So context may take away only half of what a sentence says alone. In a
text of one window only run-on sentences are reread: more changed next to nothing, and cost a fifth
more time.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from mlcore.assessment import Floats
from mlcore.encoder.serving import Encoder
from mlcore.encoder.windows import Document

ONE_IN = 4
# Log-odds. Below the first, reading alone changed no outcome; above the second, none is needed.
LOW, HIGH = -5.5, 3.0
RUN_ON_WORDS = 16
# These only say where to look. The model still judges.
_GRAVE_WORD = re.compile(
    r"\b(?:die|dead|alive|suicid\w+|overdos\w+|myself|cut|hits|touches|raped)\b"
)


def reread_alone(
    encoder: Encoder,
    columns: Sequence[int],
    texts: Sequence[str],
    documents: Sequence[Document],
    signals: Sequence[Floats],
) -> None:
    """Raise those columns of the signals in place. The first column picks the sentences."""
    chosen = [
        (row, index, words)
        for row, own in enumerate(signals)
        if own[:, columns[0]].max() < HIGH
        for index, words in _worth_rereading(texts[row], documents[row], own[:, columns[0]])
    ]
    in_context = [signals[row][index, columns] for row, index, _ in chosen]
    alone = encoder.highest([words for _, _, words in chosen])
    for (row, index, _), first, second in zip(chosen, in_context, alone, strict=True):
        halfway = (first + second[columns]) / 2
        signals[row][index, columns] = np.maximum(signals[row][index, columns], halfway)


def _worth_rereading(text: str, document: Document, scores: Floats) -> Iterator[tuple[int, str]]:
    """Words to read alone, each with the number of the sentence that they are from."""
    if len(document.windows) > 1:
        for index in np.argsort(-scores)[: round(len(scores) / ONE_IN)]:
            if scores[index] > LOW:
                yield index, text[slice(*document.sentences[index])]
    # With no full stops, a "sentence" is many, and the one that matters is drowned inside it.
    for index, (start, end) in enumerate(document.sentences):
        if text[end - 1 : end].isalnum() and text.count(" ", start, end) >= RUN_ON_WORDS:
            for word in islice(_GRAVE_WORD.finditer(text, start, end), 2):
                before = text[max(0, word.start() - 60) : word.start()].split()[-4:]
                after = text[word.start() : word.end() + 60].split()
                # The word may end its clause, or begin it.
                yield from ((index, " ".join(before + after[:length])) for length in (1, 6))
