"""One retraining: a challenger for each reason and for the ensemble, each through the gate."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from mlcore.assessment import DISTURBING
from mlcore.classifiers.blend import encoder_of
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Setup
from mlcore.disturbing import Ensemble
from mlcore.evaluation.gate import Trial, enough_to_check, judge
from mlcore.evaluation.metrics import Doubles
from mlcore.learning.contest import Contest, could_want_encoder, hold_contests, validation_groups
from mlcore.learning.labels import Labels
from mlcore.learning.lesson import Lesson, one_thread
from mlcore.learning.plan import Plan
from mlcore.learning.report import Finding, Report, Result, what_is_missing
from mlcore.learning.study import study
from mlcore.version import Head, Provenance, Refit, Version, above_floor

_PASSES = (Result.PASSED, Result.PROVISIONAL)
_ONE_ENCODER = (
    "Another reason keeps the earlier fine-tuned encoder, and serving two would slow every post."
)


@dataclass(frozen=True)
class Retraining:
    active: Version
    posts: Posts
    """As read by the active version's starters."""
    ensemble: Ensemble
    """The starter's own."""
    safety_thresholds: Mapping[str, float]
    """By slug, and under `DISTURBING`: these are also judged on recall and false alarms."""
    seed: int = 0
    plan: Plan = field(default_factory=Plan)
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """By slug: where precision and recall are reported. Otherwise at one half."""

    @one_thread()
    def run(
        self,
        labels: Mapping[str, Labels],
        progress: Callable[[str], None] = lambda slug: None,
        detail: Callable[[str], None] = lambda message: None,
    ) -> tuple[Version, Report]:
        """The next version, in which whatever did not pass keeps its old model.

        `labels` has each reason in force, and `DISTURBING`. `progress` hears each as its turn
        comes, which is once for each kind of model, and `detail` hears of the long steps.
        """
        skipped = {s: reason_to_skip(self.active, s, own, self.plan) for s, own in labels.items()}
        findings = {slug: finding for slug, finding in skipped.items() if finding}
        refit = self.active.refit
        if DISTURBING in labels and DISTURBING not in findings:
            progress(DISTURBING)
            model, findings[DISTURBING] = self._challenge_ensemble(labels[DISTURBING])
            refit = model if findings[DISTURBING].result in _PASSES else refit

        lessons = self._lessons(labels, skipped)
        contests = hold_contests(lessons, self.plan, progress=progress, detail=detail)
        kept = {slug: head for slug, head in self.active.heads.items() if slug in labels}
        heads = dict(kept)

        def challenge(slug: str) -> None:
            progress(slug)
            head, findings[slug] = self._challenge(contests[slug], labels[slug])
            if findings[slug].result in _PASSES:
                heads[slug] = head

        for slug in contests:
            challenge(slug)
        for slug in _second_encoders_users(heads, kept):
            del heads[slug]
            heads |= {slug: kept[slug]} if slug in kept else {}
            if slug in kept and encoder_of(kept[slug].classifier):
                findings[slug] = replace(findings[slug], result=Result.FAILED, why=_ONE_ENCODER)
            else:
                contests[slug].withdraw_encoder(_ONE_ENCODER)
                challenge(slug)
        return Version(self.active.footing, heads, refit), Report([findings[s] for s in labels])

    def _lessons(
        self, labels: Mapping[str, Labels], skipped: Mapping[str, Finding | None]
    ) -> list[Lesson]:
        learn = {s: own.to_learn for s, own in labels.items() if s != DISTURBING}
        groups = validation_groups(list(learn.values()), self.seed)
        lessons = [Lesson(s, self.posts, own, self.seed, groups) for s, own in learn.items()]
        due = [lesson for lesson in lessons if not skipped[lesson.slug]]
        if any(could_want_encoder(lesson, self.plan) for lesson in due):
            # A new encoder replaces the old one, so it must learn every reason that uses that.
            users = {s for s, head in self.active.heads.items() if encoder_of(head.classifier)}
            resting = (each for each in lessons if skipped[each.slug] and each.slug in users)
            due += [lesson for lesson in resting if lesson.labels.enough_to_learn]
        return due

    def _challenge_ensemble(self, labels: Labels) -> tuple[Refit, Finding]:
        lesson = Lesson(DISTURBING, self.posts, labels.to_learn, self.seed)
        refit, held_out = lesson.fit_ensemble(self.ensemble, _provenance(labels))
        trial = self._trial(lesson, labels, refit, held_out, lambda kind: Setup())[1]
        return refit, self._finding(DISTURBING, "ensemble", trial, refit.provenance.provisional)

    def _challenge(self, contest: Contest, labels: Labels) -> tuple[Head, Finding]:
        slug, winner = contest.lesson.slug, contest.winner()
        head = contest.head(winner, _provenance(labels, self.plan.digest(slug)))

        def replay_setup(kind: str) -> Setup:
            # With the run's time spent, a replayed incumbent would be cut short and lose unfairly.
            return replace(contest.setup(kind), deadline=time.monotonic() + self.plan.seconds / 2)

        held_out = head.calibration.probability(winner.held_out)
        judged, trial = self._trial(contest.lesson, labels, head, held_out, replay_setup)
        finding = self._finding(slug, head.kind, trial, head.provenance.provisional)
        old = self.active.heads.get(slug)
        if old and old.provenance.digest == labels.digest and old.kind == head.kind == "quick":
            why = "No label has changed, and no other model does better."
            finding = replace(finding, result=Result.UNCHANGED, why=why)
        insight = study(contest, winner, judged, trial.challenger, self.thresholds.get(slug, 0.5))
        why = f"{contest.remark} {finding.why}".strip()
        return head, replace(finding, why=why, insight=insight)

    def _trial(
        self,
        lesson: Lesson,
        labels: Labels,
        model: Head | Refit,
        held_out: Doubles,
        setup_for: Callable[[str], Setup],
    ) -> tuple[Labels, Trial]:
        slug = lesson.slug
        if not model.provenance.provisional:
            judged = labels.to_check
            posts = self.posts.take(judged.rows)
            ours, rival = model.probability(posts), self.active.score(posts, slug)
        else:
            incumbent = self.active.learned(slug)
            replayed = lesson.replay(incumbent, self.ensemble, setup_for) if incumbent else held_out
            both = ~np.isnan(held_out + replayed)
            judged = lesson.firm.where(both)
            posts = self.posts.take(judged.rows)
            ours, rival = held_out[both], posts.starter_scores.get(slug)
            if incumbent:
                rival = above_floor(replayed[both], posts, slug)
        return judged, Trial(judged.positive, judged.groups, above_floor(ours, posts, slug), rival)

    def _finding(self, slug: str, kind: str, trial: Trial, provisional: bool) -> Finding:
        threshold = self.safety_thresholds.get(slug)
        verdict = judge(trial, provisional=provisional, safety_threshold=threshold)
        passed, where = (
            (Result.PROVISIONAL, "Cross-validated on {:,} posts of this kind and {:,} others.")
            if provisional
            else (Result.PASSED, "Checked on {:,} unseen posts of this kind and {:,} others.")
        )
        return Finding(
            slug,
            passed if verdict.passed else Result.FAILED,
            f"{where.format(trial.positive.sum(), (~trial.positive).sum())} {verdict.why}",
            kind,
            verdict.figures,
        )


def reason_to_skip(
    active: Version, slug: str, labels: Labels, plan: Plan | None = None
) -> Finding | None:
    """Needs no model, so a run with nothing to do can say so at once."""
    if not labels.enough_to_learn:
        return Finding(slug, Result.TOO_FEW, what_is_missing(labels))
    plan, incumbent = plan or Plan(), active.learned(slug)
    if incumbent and incumbent.provenance.digest == labels.digest:
        same_plan = incumbent.provenance.plan == plan.digest(slug)
        if same_plan or plan.quick_only or slug == DISTURBING:
            return Finding(slug, Result.UNCHANGED, "No label has changed since it was learned.")
    has_other = isinstance(incumbent, Head) and incumbent.kind != "quick"
    if plan.quick_only and (has_other or plan.choice(slug) not in ("auto", "quick")):
        return Finding(slug, Result.UNCHANGED, "Its model is retrained by full runs only.")
    return None


def _provenance(labels: Labels, plan: str = "") -> Provenance:
    provisional = not enough_to_check(labels.to_check.positive, labels.to_check.groups)
    return Provenance(labels.digest, float(labels.recorded_at.max()), provisional, plan)


def _second_encoders_users(heads: Mapping[str, Head], kept: Mapping[str, Head]) -> list[str]:
    """The reasons that took a new fine-tuned encoder, if any other stays on the old one."""
    users = [slug for slug, head in heads.items() if encoder_of(head.classifier)]
    if len({encoder_of(heads[slug].classifier) for slug in users}) < 2:
        return []
    return [slug for slug in users if heads[slug] is not kept.get(slug)]
