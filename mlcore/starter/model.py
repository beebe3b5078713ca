"""The starter: scores for the built-in reasons and disturbing content, with no labels at all."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from mlcore.assessment import DISTURBING, Floats, ModelUnavailable, Passage, Reading, Signal
from mlcore.encoder.folder import DESCRIPTION, WEIGHTS, content_hash
from mlcore.encoder.serving import Precision
from mlcore.starter.manifest import MANIFEST, Manifest
from mlcore.starter.signals import Sentences, SignalReader
from mlcore.text.language import is_unread
from mlcore.text.personal import find_personal_details
from mlcore.text.personal.helplines import recommends_a_helpline
from mlcore.text.phrases import find_crisis_phrases
from mlcore.text.sentences import Span
from mlcore.text.unclear import unclear_probability

SHIPPED = Path(__file__).parent / "weights"

PHRASE_PROBABILITY = 0.97
PHRASE = Signal("phrase", "An unmistakable phrase", 3.5)
# An admin may set a threshold below the shipped one, so a weaker score still gets its passage.
LEAST_FOR_PASSAGE = 0.05
MOST_PASSAGES = 20


def shipped_thresholds(folder: Path = SHIPPED) -> dict[str, float]:
    """Where a post is `urgent`, and where each built-in reason is suggested."""
    return Manifest.read(folder).thresholds


def fingerprint(folder: Path = SHIPPED) -> str:
    """A hash of the folder's content, so a copy has the same one. Loads no model."""
    parts = Manifest.read(folder).folders
    files = [folder / part / name for part in parts for name in (DESCRIPTION, WEIGHTS)]
    try:
        return content_hash([folder / MANIFEST, *files])
    except OSError as error:
        raise ModelUnavailable(f"The model in {folder} is not whole: {error}") from error


class Starter:
    def __init__(self, manifest: Manifest, reader: SignalReader, fingerprint: str) -> None:
        self.reader = reader
        self.fingerprint = fingerprint
        self.thresholds = manifest.thresholds
        self.ensemble = manifest.ensemble
        self.reasons = manifest.reasons

    @classmethod
    def load(
        cls,
        folder: Path = SHIPPED,
        *,
        threads: int | None = None,
        progress: Callable[[str], None] | None = None,
        precision: Precision = "int8",
    ) -> Self:
        manifest = Manifest.read(folder)
        try:
            reader = SignalReader(
                folder,
                manifest.encoders,
                manifest.second_look,
                precision=precision,
                threads=threads,
                progress=progress,
            )
            return cls(manifest, reader, fingerprint(folder))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelUnavailable(f"The model in {folder} cannot be opened: {error}") from error

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return self.reader.read(texts, self._reading)

    def _reading(self, sentences: Sentences) -> Reading:
        text, spans, signals = sentences.text, sentences.spans, sentences.signals
        concern = self.ensemble.probability(signals)
        worst = signals[self.ensemble.log_odds(signals).argmax()]
        raised_by = self.ensemble.explain(worst)
        for start, end in find_crisis_phrases(sentences.folded):
            holds = [a < end and start < b for a, b in spans]
            concern[holds] = np.maximum(concern[holds], PHRASE_PROBABILITY)
            raised_by = tuple(dict.fromkeys((PHRASE, *raised_by)))
        passages = _passages(DISTURBING, spans, concern, self.thresholds["urgent"])

        reasons = {}
        for slug, ensemble in self.reasons.items():
            scores = ensemble.probability(signals)
            if slug == "spam":
                # "Text SHOUT to 85258, it's free" has all the marks of spam, and may save a life.
                for index in np.flatnonzero(scores >= LEAST_FOR_PASSAGE):
                    scores[index] *= not recommends_a_helpline(text[slice(*spans[index])])
            if slug == "unclear":
                # A post is unclear as a whole: one garbled line leaves the rest readable.
                reasons[slug] = float(np.average(scores, weights=sentences.tokens))
            else:
                reasons[slug] = float(scores.max())
                passages += _passages(slug, spans, scores, self.thresholds[slug])
        reasons["unclear"] = max(reasons.get("unclear", 0.0), unclear_probability(text))
        if reasons["unclear"] >= self.thresholds["unclear"]:
            passages.append(Passage("unclear", 0, len(text)))
        details = find_personal_details(text)
        reasons["personal-information"] = max((d.confidence for d in details), default=0.0)
        passages += [Passage("personal-information", d.start, d.end) for d in details]

        embedding = np.average(sentences.vectors, axis=0, weights=sentences.tokens)
        return Reading(
            reasons=reasons,
            disturbing=float(concern.max()),
            unread=is_unread(text),
            passages=tuple(passages),
            raised_by=raised_by,
            signals=worst,
            embedding=embedding.astype(np.float32),
            sentences=spans,
            sentence_embeddings=sentences.vectors,
        )


def _passages(reason: str, spans: Sequence[Span], scores: Floats, bar: float) -> list[Passage]:
    """The sentences over the bar, the worst first; failing that, the worst alone."""
    highest = scores.max()
    if highest < min(bar, LEAST_FOR_PASSAGE):
        return []
    ranked = np.argsort(-scores, kind="stable")[:MOST_PASSAGES]
    chosen = dict.fromkeys(spans[i] for i in ranked if scores[i] >= min(bar, highest))
    return [Passage(reason, start, end) for start, end in chosen if start < end]
