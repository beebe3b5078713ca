"""Read a long text's most worrying sentences again, each with nothing around it.

Context tells a quotation from a confession, but a calm page can also talk down the one sentence
that matters. So context may take away only half of what a sentence says alone. In a
text of one window this changed next to nothing, and cost a fifth more time.
"""

from collections.abc import Sequence

import numpy as np

from mlcore.assessment import Floats
from mlcore.encoder.serving import Encoder
from mlcore.encoder.windows import Document

ONE_IN = 4
# Log-odds. Below the first, reading alone changed no outcome; above the second, none is needed.
LOW, HIGH = -5.5, 3.0


def reread_alone(
    encoder: Encoder,
    columns: Sequence[int],
    texts: Sequence[str],
    documents: Sequence[Document],
    signals: Sequence[Floats],
) -> None:
    """Raise those columns of the signals in place. The first column picks the sentences."""
    chosen = [
        (row, index)
        for row, own in enumerate(signals)
        if len(documents[row].windows) > 1 and (lead := own[:, columns[0]]).max() < HIGH
        for index in np.argsort(-lead)[: round(len(own) / ONE_IN)]
        if lead[index] > LOW
    ]
    sentences = [texts[row][slice(*documents[row].sentences[index])] for row, index in chosen]
    for (row, index), alone in zip(chosen, encoder.highest(sentences), strict=True):
        in_context = signals[row][index, columns]
        signals[row][index, columns] = np.maximum(in_context, (in_context + alone[columns]) / 2)
