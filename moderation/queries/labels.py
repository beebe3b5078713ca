"""The one query that turns people's decisions into labels."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from mlcore.assessment import DISTURBING
from mlcore.learning.labels import Label, Labels
from mlcore.version import FLOORED
from moderation.models import (
    Case,
    Decision,
    LabelFix,
    Outcome,
    Policy,
    Reason,
    Revision,
    Split,
    Verdict,
)
from moderation.queries.policy import current_policy, reasons_in_force

NEWEST = 50_000
"""Labelled revisions that a retraining takes, which bounds its memory on an install of any age."""
EARLIER_ACCEPT_TRUST = 0.3
"""An accept from before a reason existed: the post was not read with that reason in mind."""
MODERATOR_TRUST = 0.5
"""A moderator's concern for an author, until a responder has judged it."""


@dataclass(frozen=True)
class LabelSet:
    revision_ids: list[int]
    """`Labels.rows` are positions in this list."""
    by_slug: dict[str, Labels]
    """For each reason in force, in order, then `DISTURBING`."""
    safety_thresholds: dict[str, float]
    thresholds: dict[str, float]

    @property
    def digest(self) -> str:
        parts = [f"{slug} {labels.digest}" for slug, labels in self.by_slug.items() if len(labels)]
        return sha256("\n".join(sorted(parts)).encode()).hexdigest()


class _Row(NamedTuple):
    id: int
    group: str
    split: str
    restricted: bool
    likeness: str
    decision: int | None
    origin: str | None
    verdict: str | None
    policy: int | None
    chance: float | None
    decided_at: datetime | None


class _Says(NamedTuple):
    positive: bool
    at: datetime
    firm: bool = True
    trust: float = 1.0


def current_labels(among: Collection[int] | None = None) -> LabelSet:
    """Positive, negative or (by its absence) unknown, for each revision and reason.

    `among` narrows it to those revisions, for a page. It then knows of no copies outside them.
    """
    policy = current_policy()
    reasons = list(reasons_in_force().filter(slug__in=policy.thresholds))
    slugs = [reason.slug for reason in reasons]
    safety = {reason.slug for reason in reasons if reason.concern == Reason.Concern.SAFETY}
    rows = _labelled_revisions(among)
    theirs = Q(revision__gte=rows[0].id if rows else 0) if among is None else Q(revision__in=among)
    in_force = dict(Policy.objects.values_list("id", "thresholds"))
    given, outcomes, fixed = _reasons_given(theirs), _outcomes(theirs), _fixed(theirs)
    groups: dict[str, int] = {}
    groups_by_likeness = defaultdict(set)
    for row in rows:
        groups_by_likeness[row.likeness].add(row.group)

    labels: dict[str, list[Label]] = {slug: [] for slug in (*slugs, DISTURBING)}
    for position, row in enumerate(rows):
        said: dict[str, _Says] = {}
        if row.decision and row.policy and row.origin != Decision.Origin.AUTOMATIC:
            said.update(_from_decision(row, given[row.decision], in_force[row.policy], slugs))
        said = _with_safety(said | fixed.get(row.id, {}), row, outcomes.get(row.id), safety)
        group = groups.setdefault(row.group, len(groups))
        # An edit can make a post the copy of one in another fold or split, and so a known answer.
        alone = len(groups_by_likeness[row.likeness]) == 1
        check, chance = row.split == Split.CHECK, row.chance or 1.0
        for slug in said.keys() & labels.keys():
            positive, at, firm, trust = said[slug]
            labels[slug].append(
                Label(
                    position, positive, group, check, firm and alone, trust, chance, at.timestamp()
                )
            )

    guarded = {slug: policy.thresholds[slug] for slug in slugs if slug in safety | FLOORED}
    return LabelSet(
        [row.id for row in rows],
        {slug: Labels.of(its_labels) for slug, its_labels in labels.items()},
        guarded | {DISTURBING: policy.urgent_threshold},
        policy.thresholds,
    )


def standing_fixes() -> QuerySet[LabelFix]:
    """Oldest first. A fix falls with the decision that it was about."""
    stands = Q(decision=F("revision__decision")) | Q(decision=None, revision__decision=None)
    return LabelFix.objects.filter(stands).order_by("id")


def _from_decision(
    row: _Row, given: set[str], in_force: Mapping[str, float], slugs: list[str]
) -> Iterator[tuple[str, _Says]]:
    if row.decided_at is None:
        return
    yes, no = _Says(True, row.decided_at), _Says(False, row.decided_at)
    if row.verdict in (Verdict.ACCEPT, Verdict.REDACT):
        earlier = no._replace(firm=False, trust=EARLIER_ACCEPT_TRUST)
        yield from ((slug, no if slug in in_force else earlier) for slug in slugs)
        # Less weight would inflate the rate of crises, and the floor guards against carelessness.
        yield DISTURBING, no
    if row.verdict == Verdict.REDACT:
        yield "personal-information", yes
    if row.verdict == Verdict.ESCALATE:
        yield DISTURBING, yes._replace(trust=MODERATOR_TRUST)
    yield from ((slug, yes) for slug in given)


def _with_safety(
    said: dict[str, _Says], row: _Row, outcome: _Says | None, safety: set[str]
) -> dict[str, _Says]:
    """Publishing a post says nothing of its author's safety once there is a case."""
    about_safety = safety | {DISTURBING}
    if outcome and not outcome.positive:
        return said | dict.fromkeys(about_safety, outcome)
    if outcome or row.restricted:
        said = {slug: s for slug, s in said.items() if s.positive or slug not in about_safety}
    if outcome:
        # A concern may be of any kind, so it is no label for one safety reason in particular.
        return said | {DISTURBING: outcome}
    for slug in safety & said.keys():
        if said[slug].positive:
            return said | {DISTURBING: said[slug]._replace(trust=MODERATOR_TRUST)}
    return said


def _labelled_revisions(among: Collection[int] | None) -> list[_Row]:
    """Only `Revision.decision` is read, so a superseded decision teaches nothing."""
    by_people = Q(decision__isnull=False) & ~Q(decision__origin=Decision.Origin.AUTOMATIC)
    closed = Case.objects.filter(closed_at__isnull=False)
    judged = Q(Exists(closed.filter(revision=OuterRef("pk"))))
    # Naming the candidates spares a walk through a million posts that nobody has decided.
    candidates = Decision.objects.values("revision").union(closed.values("revision"), all=True)
    newest = (
        Revision.objects.filter(Q(pk__in=candidates if among is None else among))
        .filter(by_people | judged, item__is_example=False, content__isnull=False)
        .order_by("-id")
        .values_list(
            "id",
            "item__group",
            "item__split",
            "item__restricted",
            "content__likeness",
            "decision",
            "decision__origin",
            "decision__verdict",
            "decision__policy",
            "decision__chance",
            "decision__decided_at",
        )
    )
    return [_Row._make(values) for values in newest[:NEWEST]][::-1]


def _reasons_given(theirs: Q) -> defaultdict[int, set[str]]:
    given = defaultdict(set)
    pairs = Decision.objects.filter(theirs, reasons__isnull=False)
    for decision, slug in pairs.values_list("id", "reasons__slug"):
        given[decision].add(slug)
    return given


def _fixed(theirs: Q) -> dict[int, dict[str, _Says]]:
    fixed: dict[int, dict[str, _Says]] = defaultdict(dict)
    changes = standing_fixes().filter(theirs).exclude(positive=F("was_positive"))
    for revision, slug, positive, at in changes.values_list(
        "revision", "reason__slug", "positive", "fixed_at"
    ):
        fixed[revision][slug] = _Says(positive, at)
    return fixed


def _outcomes(theirs: Q) -> dict[int, _Says | None]:
    """By revision, what its latest case found: None while that is open."""
    cases = Case.objects.filter(theirs).order_by("id")
    return {
        revision: _Says(outcome != Outcome.NO_CONCERN, closed_at) if closed_at else None
        for revision, outcome, closed_at in cases.values_list("revision", "outcome", "closed_at")
    }
