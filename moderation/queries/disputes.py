"""Labelled posts as the Models page may use them: disputed ones, fixed ones, typical words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Left

from mlcore.learning.typical import typical_words
from moderation.access import Visitor, require_reading
from moderation.models import Decision, Dispute, LabelFix, Reason, Revision, Verdict
from moderation.queries.labels import current_labels, standing_fixes

RECENT_FIXES = 5
WORDS_FROM_REJECTED = 300
WORDS_FROM_ACCEPTED = 700
WORDS_FROM_CHARACTERS = 1500
"""Of each post, so that a forum of essays is as quick as any."""

_Given = Decision.reasons.through


@dataclass(frozen=True)
class LabelledPost:
    revision: Revision
    positive: bool
    fix: LabelFix | None
    """The latest second look at the decision that stands."""

    @property
    def state(self) -> str:
        """Changes when anybody decides the post again, or looks at this label again."""
        return f"{self.revision.decision_id or 0}-{self.fix.pk if self.fix else 0}"


def disputed(visitor: Visitor, reason: Reason) -> list[tuple[LabelledPost, float]]:
    """With the model's probability, surest first. What may have been missed comes before all."""
    disputes = list(Dispute.objects.filter(reason=reason))
    posts = open_to_fixing(visitor, reason, [each.revision_id for each in disputes])
    disputes.sort(key=lambda each: (each.positive, -abs(each.probability - each.positive)))
    return [
        (post, each.probability)
        for each in disputes
        if (post := posts.get(each.revision_id)) and post.positive == each.positive and not post.fix
    ]


def recently_fixed(visitor: Visitor, reason: Reason) -> list[LabelledPost]:
    newest = LabelFix.objects.filter(reason=reason).order_by("-id")[:RECENT_FIXES]
    ids = dict.fromkeys(newest.values_list("revision", flat=True))
    posts = open_to_fixing(visitor, reason, ids)
    return [posts[each] for each in ids if each in posts and posts[each].fix]


def open_to_fixing(
    visitor: Visitor, reason: Reason, revision_ids: Iterable[int]
) -> dict[int, LabelledPost]:
    """Those of the revisions that have a label for the reason, and that the visitor may read."""
    require_reading(visitor, reason)
    said = _labels(reason, revision_ids)
    revisions = _outside_care(reason).filter(pk__in=said)
    fixes = {
        fix.revision_id: fix
        for fix in standing_fixes().filter(reason=reason, revision__in=said).select_related("actor")
    }
    return {
        revision.pk: LabelledPost(revision, said[revision.pk], fixes.get(revision.pk))
        for revision in revisions.select_related("content", "decision__actor", "item__source")
    }


def words_typical_of(reason: Reason) -> list[str]:
    """From the newest posts as they stand now, so an erased post's words go with it."""
    rejected = _Given.objects.filter(reason=reason).order_by("-id")
    fixed = LabelFix.objects.filter(reason=reason).order_by("-id")
    accepted = Decision.objects.filter(verdict=Verdict.ACCEPT).order_by("-id")
    said = _labels(
        reason,
        [
            *rejected.values_list("decision__revision", flat=True)[:WORDS_FROM_REJECTED],
            *fixed.values_list("revision", flat=True)[:WORDS_FROM_REJECTED],
            *accepted.values_list("revision", flat=True)[:WORDS_FROM_ACCEPTED],
        ],
    )
    rows = _outside_care(reason).filter(pk__in=said).order_by("id")
    # One of each group, or a post that was sent many times would make its own words typical.
    posts = {
        group: (text, said[pk])
        for pk, group, text in rows.values_list(
            "id", "item__group", Left("content__text", WORDS_FROM_CHARACTERS)
        )
    }
    positive = np.array([label for _, label in posts.values()], dtype=bool)
    if positive.all() or not positive.any():
        return []
    return typical_words([text for text, _ in posts.values()], positive)


def _labels(reason: Reason, revision_ids: Iterable[int]) -> dict[int, bool]:
    found = current_labels(among=set(revision_ids))
    labels = found.by_slug[reason.slug]
    return {
        found.revision_ids[row]: positive
        for row, positive in zip(labels.rows.tolist(), labels.positive.tolist(), strict=True)
    }


def _outside_care(reason: Reason) -> QuerySet[Revision]:
    """A case's post is read on its own page, where each reading is logged, and nowhere else."""
    revisions = Revision.objects.filter(item__restricted=False, content__isnull=False)
    if reason.concern == Reason.Concern.SAFETY:
        return revisions
    # An imported decision opens no case, but its post is as private as if it had.
    for_safety = _Given.objects.filter(
        decision=OuterRef("decision"), reason__concern=Reason.Concern.SAFETY
    )
    return revisions.exclude(Exists(for_safety))
