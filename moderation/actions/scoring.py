"""Records what became of a scoring task, and sends the post where that says."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

from django.db import transaction
from django.db.models import OuterRef, Subquery

from mlcore import assessment as model
from moderation.actions.cases import has_had_case, raise_case
from moderation.actions.locks import lock_items_of
from moderation.actions.reviews import place_reviews
from moderation.jobs.bell import work_done
from moderation.models import (
    Assessment,
    Case,
    Content,
    ModelVersion,
    Priority,
    Revision,
    Scoring,
    ScoringTask,
)
from moderation.phrases import crisis_phrases
from moderation.queries.policy import current_policy
from moderation.routing import route


@transaction.atomic
def record_assessments(version: ModelVersion, results: Mapping[int, model.Assessment]) -> list[int]:
    """Finish the tasks of these revisions, and return those that were still there to finish."""
    lock_items_of(results)
    tasks = ScoringTask.objects.filter(pk__in=results)
    priorities = dict(tasks.values_list("pk", "priority"))
    tasks.delete()
    Assessment.objects.bulk_create(
        Assessment(
            revision_id=pk,
            model_version=version,
            reasons=results[pk].reasons,
            disturbing=results[pk].disturbing,
            unread=results[pk].unread,
            passages=[asdict(passage) for passage in results[pk].passages],
            raised_by=[asdict(signal) for signal in results[pk].raised_by],
        )
        for pk in priorities
    )
    latest = Assessment.objects.filter(revision=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    for state, unread in ((Scoring.SCORED, False), (Scoring.UNREAD, True)):
        revisions = [pk for pk in priorities if results[pk].unread == unread]
        Revision.objects.filter(pk__in=revisions).update(scoring=state, assessment=Subquery(latest))
    route_revisions([pk for pk, priority in priorities.items() if priority != Priority.PAST])
    transaction.on_commit(work_done.ring)
    return list(priorities)


@transaction.atomic
def route_revisions(revision_ids: list[int]) -> None:
    """Route under the policy in force. A possible crisis opens a case, decided or edited or not."""
    item_ids = lock_items_of(revision_ids)
    policy = current_policy()
    revisions = Revision.objects.filter(pk__in=revision_ids).select_related("assessment")
    for revision in revisions.order_by("pk"):
        # A responder's outcome outranks the model, so one revision is raised once.
        if route(revision.assessment, policy).urgent and not has_had_case(revision):
            raise_case(revision, Case.Cause.SCORE, policy, actor=None)
    place_reviews(item_ids)


def hand_over(revision_ids: Iterable[int]) -> None:
    """Put posts before people without a score. Their tasks stay, to be scored when possible."""
    ids = list(revision_ids)
    texts = Content.objects.filter(pk__in=ids).values_list("pk", "text")
    # Before the transaction, since long texts would hold up every other writer.
    in_crisis = [pk for pk, text in texts if crisis_phrases(text)]
    with transaction.atomic():
        lock_items_of(ids)
        tasks = ScoringTask.objects.filter(pk__in=ids, late_at__isnull=False)
        revisions = Revision.objects.filter(pk__in=list(tasks.values_list("pk", flat=True)))
        tasks.update(late_at=None)
        revisions.update(scoring=Scoring.UNSCORED)
        policy = current_policy()
        for revision in revisions.filter(pk__in=in_crisis).order_by("pk"):
            raise_case(revision, Case.Cause.PHRASE, policy, actor=None)
        place_reviews(revisions.values_list("item", flat=True))
        transaction.on_commit(work_done.ring)
