"""Keeps what a starter made of each revision, and gives training its posts from that."""

from collections.abc import Sequence

import numpy as np
from django.db import transaction

from mlcore.assessment import Reading
from mlcore.classifiers.posts import Posts, Summary
from mlcore.reader import Progress, Reader
from moderation.models import CachedReading, Content
from moderation.refusals import Refused

BATCH = 256


def store_readings(starter: str, revision_ids: Sequence[int], readings: Sequence[Reading]) -> None:
    CachedReading.objects.bulk_create(
        [
            CachedReading(
                revision_id=revision_id,
                starter=starter,
                reasons=reading.reasons,
                disturbing=reading.disturbing,
                signals=reading.signals.astype("<f4").tobytes(),
                # Half precision is finer than the int8 encoder, and halves the largest table.
                embedding=reading.embedding.astype("<f2").tobytes(),
            )
            for revision_id, reading in zip(revision_ids, readings, strict=True)
        ],
        ignore_conflicts=True,
    )


def read_revisions(
    revision_ids: Sequence[int], reader: Reader, starter: str, progress: Progress
) -> Posts:
    """The revisions in order. `reader` reads those that are not cached under `starter`."""
    texts: list[str] = []
    readings: list[Summary] = []
    for start in range(0, len(revision_ids), BATCH):
        ids = revision_ids[start : start + BATCH]
        text_of = dict(Content.objects.filter(revision__in=ids).values_list("revision", "text"))
        reading_of = _cached(starter, ids)
        if missing := [each for each in text_of if each not in reading_of]:
            progress(f"Reading posts: {start:,} of {len(revision_ids):,}")
            fresh = reader.read([text_of[each] for each in missing])
            with transaction.atomic():
                # Locked, or a post erased while the model read it would get its embedding back.
                _require_texts(missing)
                store_readings(starter, missing, fresh)
            reading_of = _cached(starter, ids)
        if len(text_of) < len(ids) or len(reading_of) < len(ids):
            raise _erased_meanwhile()
        texts += [text_of[each] for each in ids]
        readings += [reading_of[each] for each in ids]
    return Posts.from_readings(texts, readings)


def _cached(starter: str, revision_ids: Sequence[int]) -> dict[int, Summary]:
    return {
        row.revision_id: Summary(
            row.reasons,
            row.disturbing,
            np.frombuffer(row.signals, "<f4"),
            np.frombuffer(row.embedding, "<f2").astype(np.float32),
        )
        for row in CachedReading.objects.filter(starter=starter, revision__in=revision_ids)
    }


def _require_texts(revision_ids: Sequence[int]) -> None:
    remaining = Content.objects.select_for_update().filter(revision__in=revision_ids)
    if len(remaining.values_list("pk")) < len(revision_ids):
        raise _erased_meanwhile()


def _erased_meanwhile() -> Refused:
    return Refused("erased", "A post was erased while it was being read for training. Try again.")
