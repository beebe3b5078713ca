"""Puts posts in a known state through the real actions, with scores that a test chooses."""

from itertools import count

from mlcore.assessment import Assessment, Passage
from moderation.actions.intake import receive
from moderation.actions.scoring import hand_over, record_assessments
from moderation.actions.sources import ensure_source
from moderation.models import ModelVersion, Priority, Revision
from moderation.submissions import Submission

# It has no unmistakable phrase, so only the model can raise it.
OBLIQUE_CRISIS = "I keep thinking about suicide. Everyone would be better off if I was dead."

_numbers = count(1)


def send(text="An invented post", *, external_id=None, priority=Priority.LIVE, **fields):
    """Store a post, or an edit of one, and leave it waiting for the model."""
    submission = Submission(external_id or f"post-{next(_numbers)}", text, **fields)
    [receipt] = receive(source=ensure_source("forum"), submissions=[submission], priority=priority)
    return Revision.objects.get(pk=receipt.revision_id)


def score(revision, reasons=None, *, disturbing=0.0, unread=False, passages=(), raised_by=()):
    """`passages` are (reason, start, end)."""
    version, _ = ModelVersion.objects.get_or_create(name="chosen-scores")
    spans = tuple(Passage(*passage) for passage in passages)
    result = Assessment(version.name, reasons or {}, disturbing, unread, spans, raised_by, None)
    record_assessments(version, {revision.pk: result})
    revision.refresh_from_db()
    return revision


def post(text="An invented post", reasons=None, *, external_id=None, **scores):
    """Send and score a post, and return its open review."""
    return review_of(score(send(text, external_id=external_id), reasons, **scores))


def unscored_post(text="An invented post", **fields):
    revision = send(text, **fields)
    hand_over([revision.pk])
    return review_of(revision)


def review_of(revision):
    return revision.reviews.get(closed_at=None)
