"""Serves one model version: the starter reads, and what was learned adjusts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from mlcore.assessment import DISTURBING, Assessment, Passage, Reading
from mlcore.classifiers.blend import encoder_of
from mlcore.classifiers.posts import Posts
from mlcore.evaluation.metrics import Doubles
from mlcore.reader import Reader
from mlcore.starter.model import LEAST_FOR_PASSAGE
from mlcore.version import Version
from mlcore.version_folder import read_version, root_of

POINT_FROM = LEAST_FOR_PASSAGE
"""Below this and its shipped threshold a learned score gets no passage, which spares a search."""


@dataclass(frozen=True)
class Scorer:
    name: str
    version: Version
    reader: Reader

    @classmethod
    def load(
        cls,
        version_folder: Path,
        *,
        threads: int | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> Self:
        """Raises `ModelUnavailable`."""
        version = read_version(version_folder)
        root = root_of(version_folder)
        reader = Reader.load(root, version.footing, threads=threads, progress=progress)
        # Now, so that a fine-tuned encoder that cannot be prepared fails here and not on a post.
        for encoder in {encoder_of(head.classifier) for head in version.heads.values()}:
            if encoder:
                encoder([""])
        return cls(version_folder.name, version, reader)

    def assess(self, texts: Sequence[str]) -> list[Assessment]:
        if not texts:
            return []
        readings = self.reader.read(texts)
        assessments = [
            Assessment(self.name, r.reasons, r.disturbing, r.unread, r.passages, r.raised_by, r)
            for r in readings
        ]
        learned = [*self.version.heads, *([DISTURBING] if self.version.refit else [])]
        if not learned:
            return assessments
        posts = Posts.from_readings(texts, readings)
        scores = {slug: s for slug in learned if (s := self.version.score(posts, slug)) is not None}
        passages = self._passages(posts, readings, scores)
        return [
            self._adjust(assessment, {s: float(v[row]) for s, v in scores.items()}, passages[row])
            for row, assessment in enumerate(assessments)
        ]

    def _adjust(
        self, assessment: Assessment, scores: dict[str, float], passages: list[Passage]
    ) -> Assessment:
        disturbing = scores.pop(DISTURBING, assessment.disturbing)
        raised_by = assessment.raised_by
        if self.version.refit and disturbing > assessment.disturbing:
            raised_by = self.version.refit.ensemble.explain(assessment.reading.signals) or raised_by
        return replace(
            assessment,
            reasons=assessment.reasons | scores,
            disturbing=disturbing,
            passages=(*assessment.passages, *passages),
            raised_by=raised_by,
        )

    def _passages(
        self, posts: Posts, readings: Sequence[Reading], scores: dict[str, Doubles]
    ) -> list[list[Passage]]:
        """For each post, the sentence behind each learned score that the starter did not mark."""
        unmarked = [
            (row, slug)
            for slug, probabilities in scores.items()
            for row in np.flatnonzero(probabilities >= self._point_from(slug)).tolist()
            if posts.texts[row].strip() and all(p.reason != slug for p in readings[row].passages)
        ]
        passages: list[list[Passage]] = [[] for _ in readings]
        for row in (row for row, slug in unmarked if slug == DISTURBING):
            passages[row].append(self._worst_sentence(posts.texts[row], readings[row]))
        wanted = [(row, slug) for row, slug in unmarked if slug != DISTURBING]
        searched = sorted({row for row, _ in wanted if len(readings[row].sentences) > 1})
        by_sentence = self._score_sentences(posts, readings, searched, {s for _, s in wanted})
        for row, slug in wanted:
            best = int(by_sentence[row, slug].argmax()) if (row, slug) in by_sentence else 0
            passages[row].append(Passage(slug, *readings[row].sentences[best]))
        return passages

    def _point_from(self, slug: str) -> float:
        name = "urgent" if slug == DISTURBING else slug
        return min(POINT_FROM, self.reader.starter.thresholds.get(name, POINT_FROM))

    def _worst_sentence(self, text: str, reading: Reading) -> Passage:
        """The sentence whose signals the refit scored. A reading does not say which that was."""
        if len(reading.sentences) == 1:
            return Passage(DISTURBING, *reading.sentences[0])
        starter = self.reader.starter
        [span] = starter.reader.read(
            [text], lambda read: read.spans[starter.ensemble.log_odds(read.signals).argmax()]
        )
        return Passage(DISTURBING, *span)

    def _score_sentences(
        self, posts: Posts, readings: Sequence[Reading], rows: list[int], slugs: set[str]
    ) -> dict[tuple[int, str], Doubles]:
        if not rows:
            return {}
        counts = [len(readings[row].sentences) for row in rows]
        # Each sentence keeps its post's signals and scores, which then cancel out in the ranking.
        parents = posts.take(np.repeat(rows, counts))
        sentences = Posts(
            [posts.texts[row][start:end] for row in rows for start, end in readings[row].sentences],
            np.concatenate([readings[row].sentence_embeddings for row in rows]),
            parents.signals,
            parents.starter_scores,
        )
        found = {}
        for slug in slugs:
            log_odds = self.version.heads[slug].classifier.log_odds(sentences)
            for row, part in zip(rows, np.split(log_odds, np.cumsum(counts)[:-1]), strict=True):
                found[row, slug] = part
        return found
