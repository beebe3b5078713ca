"""Stores what a source sends, with the task that will score it, in one transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.db import transaction
from django.utils import timezone

from moderation.actions.locks import lock_for_intake
from moderation.actions.reviews import close_reviews
from moderation.hashes import Hasher, split_of
from moderation.jobs.bell import work_arrived
from moderation.models import Content, Item, Priority, Review, Revision, ScoringTask, Source
from moderation.queries.items import Stored, stored_revisions
from moderation.submissions import Submission

LATE_AFTER = {
    Priority.LIVE: timedelta(seconds=30),
    Priority.BATCH: timedelta(minutes=5),
    Priority.IMPORT: timedelta(hours=1),
}
FRESH_FOR = timedelta(days=1)
"""An imported crisis that is dated this near to its arrival goes before the older ones."""


class Arrival(StrEnum):
    NEW = "new"
    EDITED = "edited"
    KNOWN = "known"


@dataclass(frozen=True)
class Receipt:
    arrival: Arrival
    revision_id: int


@dataclass(frozen=True)
class _Hashed:
    sent: Submission
    digest: str
    likeness: str


def receive(
    *,
    source: Source,
    submissions: Sequence[Submission],
    priority: Priority = Priority.LIVE,
    is_example: bool = False,
) -> list[Receipt]:
    """Store all or none. The same item again changes nothing, and changed text is an edit."""
    hasher = Hasher.of_install()
    hashed = [_Hashed(s, hasher.digest(s.text), hasher.likeness(s.text)) for s in submissions]
    receipts = []
    with transaction.atomic():
        lock_for_intake(source, [submission.external_id for submission in submissions])
        for run in _runs_of_distinct_items(hashed):
            receipts += _store(source, run, priority, is_example)
        transaction.on_commit(work_arrived.ring)
    return receipts


def _runs_of_distinct_items(posts: Sequence[_Hashed]) -> Iterator[dict[str, _Hashed]]:
    """A list may hold a post and then its edit, which has to be stored after it."""
    run: dict[str, _Hashed] = {}
    for post in posts:
        if post.sent.external_id in run:
            yield run
            run = {}
        run[post.sent.external_id] = post
    yield run


def _store(
    source: Source, posts: dict[str, _Hashed], priority: Priority, is_example: bool
) -> list[Receipt]:
    now = timezone.now()
    receipts: dict[str, Receipt] = {}
    edited: dict[str, Stored] = {}
    for key, history in stored_revisions(source, posts).items():
        if same := _same_text(posts[key], history, priority):
            receipts[key] = Receipt(Arrival.KNOWN, same.revision_id)
        else:
            edited[key] = history[-1]
    new = [post for key, post in posts.items() if key not in receipts and key not in edited]

    revisions = {
        item.external_id: Revision(item_id=item.pk, number=1, received_at=now)
        for item in _create_items(source, new, now, is_example)
    }
    if edited:
        _supersede(list(edited.values()))
    for key, last in edited.items():
        revisions[key] = Revision(item_id=last.item_id, number=last.number + 1, received_at=now)
    for key, revision in revisions.items():
        posted_at = posts[key].sent.posted_at
        is_fresh = posted_at is not None and abs(now - posted_at) < FRESH_FOR
        revision.priority = min(priority, Priority.BATCH) if is_fresh else priority
    Revision.objects.bulk_create(revisions.values())
    Content.objects.bulk_create(
        Content(
            revision_id=revision.pk,
            digest=posts[key].digest,
            likeness=posts[key].likeness,
            is_edit=key in edited,
            text=posts[key].sent.text,
        )
        for key, revision in revisions.items()
    )
    late_at = now + LATE_AFTER[priority] if priority in LATE_AFTER else None
    ScoringTask.objects.bulk_create(
        ScoringTask(revision_id=revision.pk, priority=priority, late_at=late_at)
        for revision in revisions.values()
    )
    for key, revision in revisions.items():
        receipts[key] = Receipt(Arrival.EDITED if key in edited else Arrival.NEW, revision.pk)
    return [receipts[key] for key in posts]


def _same_text(post: _Hashed, history: list[Stored], priority: Priority) -> Stored | None:
    if history[-1].digest is None:
        return history[-1]  # Erased, and sending it again does not bring it back.
    # An author may change a post back, but an old export must not undo the edits made since.
    candidates = history if priority >= Priority.IMPORT else history[-1:]
    return next((each for each in reversed(candidates) if each.digest == post.digest), None)


def _create_items(
    source: Source, posts: list[_Hashed], now: datetime, is_example: bool
) -> list[Item]:
    # A copy of an edited text belongs with the item that was edited.
    edits = Content.objects.filter(is_edit=True, likeness__in={post.likeness for post in posts})
    groups = dict(edits.values_list("likeness", "revision__item__group"))
    return Item.objects.bulk_create(
        Item(
            source_id=source.pk,
            external_id=post.sent.external_id,
            author=post.sent.author,
            parent=post.sent.parent,
            link=post.sent.link,
            posted_at=post.sent.posted_at,
            received_at=now,
            group=(group := groups.get(post.likeness, post.likeness)),
            split=split_of(group),
            is_example=is_example,
        )
        for post in posts
    )


def _supersede(replaced: list[Stored]) -> None:
    """Their scoring tasks stay, so a cry for help that is edited out still opens a case."""
    revision_ids = [each.revision_id for each in replaced]
    Revision.objects.filter(pk__in=revision_ids).update(is_current=False)
    close_reviews(revision_ids, Review.Ending.EDITED)
