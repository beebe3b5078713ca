"""Scores the next batch of waiting posts. Any number of processes may call it at once."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from mlcore.assessment import Assessment, ModelUnavailable
from mlcore.scorer import Scorer
from moderation.actions.scoring import hand_over, record_assessments
from moderation.models import Content, Lane, ModelVersion, Priority, Review, ScoringTask
from moderation.serving import remember_readings

logger = logging.getLogger(__name__)

# A live post waits for at most one batch, so a batch is a fraction of a second's work.
BATCH_TEXTS = 128
BATCH_CHARACTERS = 32_000
LEASE = timedelta(minutes=2)
# A restart can cut off any text once or twice. Beyond that, the text is the likely cause.
INNOCENT_ATTEMPTS = 2
MAX_ATTEMPTS = 6


@dataclass(frozen=True)
class _Batch:
    revision_ids: list[int]
    attempt: int


def score_next(version: ModelVersion, scorer: Scorer) -> bool:
    """Return whether there was work. Raises ModelUnavailable if the model fails on any text."""
    if not _due().filter(priority__lte=Priority.RESCORE).exists():
        _queue_rescoring(version)
    batch = _claim() if _due().exists() else None
    if batch is None:
        return False
    if batch.attempt > INNOCENT_ATTEMPTS:
        hand_over(batch.revision_ids)  # Beforehand, in case the text kills this process again.
    texts = dict(Content.objects.filter(pk__in=batch.revision_ids).values_list("pk", "text"))
    try:
        results = dict(zip(texts, checked_assessments(scorer, list(texts.values())), strict=True))
    except Exception:
        logger.exception("Scoring failed for revisions %s", batch.revision_ids)
        _handle_failure(batch, scorer)
        return True
    with transaction.atomic():
        finished = record_assessments(version, results)
        remember_readings(finished, [results[pk] for pk in finished])
    return True


def release_leases() -> None:
    """For an install's only worker, as it starts or recovers: nobody is working on these."""
    leased = ScoringTask.objects.filter(leased_until__isnull=False)
    leased.filter(attempts__lte=INNOCENT_ATTEMPTS).update(leased_until=None)


def _due() -> QuerySet[ScoringTask]:
    free = Q(leased_until=None) | Q(leased_until__lte=timezone.now())
    return ScoringTask.objects.filter(free, attempts__lt=MAX_ATTEMPTS)


@transaction.atomic
def _claim() -> _Batch | None:
    candidates = list(
        _due()
        .order_by("priority", "pk")
        .select_for_update(skip_locked=True)
        .values_list("pk", "priority", "attempts")[:BATCH_TEXTS]
    )
    if not candidates:
        return None
    first, priority, attempts = candidates[0]
    # A text from a batch that failed goes alone, so that only the one at fault fails again.
    peers = [] if attempts else [pk for pk, *rest in candidates[1:] if rest == [priority, 0]]
    batch = _Batch(_within_budget([first, *peers]), attempts + 1)
    # The lease is also the wait before another attempt: minutes at first, and days at last.
    lease = LEASE * 8 ** max(0, batch.attempt - INNOCENT_ATTEMPTS)
    ScoringTask.objects.filter(pk__in=batch.revision_ids).update(
        attempts=batch.attempt, leased_until=timezone.now() + lease
    )
    return batch


def _within_budget(revision_ids: list[int]) -> list[int]:
    lengths = dict(Content.objects.filter(pk__in=revision_ids).values_list("pk", Length("text")))
    total = 0
    for count, pk in enumerate(revision_ids):
        total += lengths.get(pk, 0)
        if count and total > BATCH_CHARACTERS:
            return revision_ids[:count]
    return revision_ids


def checked_assessments(scorer: Scorer, texts: list[str]) -> list[Assessment]:
    results = scorer.assess(texts)
    for result in results:
        # NaN is under no threshold and over none, so it would pass for harmless.
        if not all(0 <= p <= 1 for p in (result.disturbing, *result.reasons.values())):
            raise FloatingPointError
    return results


def _handle_failure(batch: _Batch, scorer: Scorer) -> None:
    tasks = ScoringTask.objects.filter(pk__in=batch.revision_ids)
    try:
        checked_assessments(scorer, ["Hello, how was your day?"])
    except Exception as error:
        tasks.update(attempts=F("attempts") - 1, leased_until=None)
        raise ModelUnavailable(
            f"The model fails on every text ({type(error).__name__}). Restart Heed, or go back "
            "to an earlier model version."
        ) from error
    if len(batch.revision_ids) > 1:
        tasks.update(leased_until=None)
    else:
        hand_over(batch.revision_ids)


def _queue_rescoring(version: ModelVersion) -> None:
    """Undecided posts follow the active version, so a promotion or a rollback needs no call."""
    reviews = Review.objects.filter(lane__in=Lane.values, closed_at=None)
    # Two ranges, because no index serves "not equal".
    for other in (Q(model_version__lt=version.pk), Q(model_version__gt=version.pk)):
        stale = reviews.filter(other, revision__scoring_task=None)
        if revision_ids := list(stale.values_list("revision", flat=True)[: 4 * BATCH_TEXTS]):
            ScoringTask.objects.bulk_create(
                [ScoringTask(revision_id=pk, priority=Priority.RESCORE) for pk in revision_ids],
                ignore_conflicts=True,
            )
