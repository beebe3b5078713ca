"""Has staff decide posts through the real actions, and trains on that in this process."""

from django.utils import timezone

from moderation.actions.cases import close_case
from moderation.actions.decisions import decide
from moderation.actions.training import request_training, train
from moderation.models import Case, Item, Split, TrainingRun, Verdict
from tests.posts import post


def decided(actor, text, verdict=Verdict.ACCEPT, *reasons, split=Split.LEARN, **scores):
    """Returns the revision. Its split is chosen here, where an install would draw it."""
    review = post(text, **scores)
    Item.objects.filter(pk=review.revision.item_id).update(split=split)
    decide(actor=actor, review_id=review.pk, verdict=verdict, reasons=reasons)
    review.revision.refresh_from_db()
    return review.revision


def closed(actor, revision, outcome):
    case = Case.objects.get(item=revision.item_id, closed_at=None)
    newest = revision.item.revisions.get(is_current=True)
    close_case(actor=actor, case_id=case.pk, outcome=outcome, revision_id=newest.pk)


def teach(actor, slug, rejected, accepted):
    for text in rejected:
        decided(actor, text, Verdict.REJECT, slug)
    for text in accepted:
        decided(actor, text)


def claim(trigger=TrainingRun.Trigger.COMMAND):
    run = request_training(trigger, actor=None)
    run.state, run.started_at = TrainingRun.State.RUNNING, timezone.now()
    run.save()
    return run


def train_here(trigger=TrainingRun.Trigger.COMMAND, progress=lambda step: None):
    run = claim(trigger)
    train(run, progress)
    run.refresh_from_db()
    return run
