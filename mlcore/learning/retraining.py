"""One retraining: a challenger for each reason and for the ensemble, each through the gate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mlcore.assessment import DISTURBING
from mlcore.classifiers.posts import Posts
from mlcore.disturbing import Ensemble
from mlcore.evaluation.gate import Trial, enough_to_check, judge
from mlcore.evaluation.metrics import Doubles
from mlcore.learning.challenger import Lesson
from mlcore.learning.labels import Labels
from mlcore.learning.report import Finding, Report, Result, what_is_missing
from mlcore.version import Head, Provenance, Refit, Version, above_floor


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

    def run(
        self, labels: Mapping[str, Labels], progress: Callable[[str], None] = lambda slug: None
    ) -> tuple[Version, Report]:
        """The next version, in which whatever did not pass keeps its old model.

        `labels` has each reason in force, and `DISTURBING`. `progress` hears each as it starts.
        """
        heads = {slug: head for slug, head in self.active.heads.items() if slug in labels}
        refit, findings = self.active.refit, []
        for slug, its_labels in labels.items():
            finding = reason_to_skip(self.active, slug, its_labels)
            if not finding:
                progress(slug)
                model, finding = self._challenge(slug, its_labels)
                if finding.result is not Result.FAILED:
                    if isinstance(model, Head):
                        heads[slug] = model
                    else:
                        refit = model
            findings.append(finding)
        return Version(self.active.footing, heads, refit), Report(findings)

    def _challenge(self, slug: str, labels: Labels) -> tuple[Head | Refit, Finding]:
        lesson, check = Lesson(slug, self.posts, labels.to_learn, self.seed), labels.to_check
        provisional = not enough_to_check(check.positive, check.groups)
        provenance = Provenance(labels.digest, float(labels.recorded_at.max()), provisional)
        model: Head | Refit
        if slug == DISTURBING:
            model, held_out = lesson.fit_ensemble(self.ensemble, provenance)
        else:
            model, held_out = lesson.fit_head(provenance)

        if provisional:
            judged = lesson.labels.where(lesson.labels.firm)
            trial = self._cross_validated(lesson, judged, held_out)
            where = "Cross-validated on {:,} posts of this kind and {:,} others."
        else:
            judged, posts = check, self.posts.take(check.rows)
            served = above_floor(model.probability(posts), posts, slug)
            trial = Trial(check.positive, check.groups, served, self.active.score(posts, slug))
            where = "Checked on {:,} unseen posts of this kind and {:,} others."

        threshold = self.safety_thresholds.get(slug)
        verdict = judge(trial, provisional=provisional, safety_threshold=threshold)
        passed = Result.PROVISIONAL if provisional else Result.PASSED
        return model, Finding(
            slug,
            passed if verdict.passed else Result.FAILED,
            f"{where.format(judged.positive.sum(), (~judged.positive).sum())} {verdict.why}",
            model.kind if isinstance(model, Head) else "ensemble",
            verdict.figures,
        )

    def _cross_validated(self, lesson: Lesson, judged: Labels, held_out: Doubles) -> Trial:
        slug, posts = lesson.slug, self.posts.take(judged.rows)
        rival = posts.starter_scores.get(slug)
        if incumbent := self.active.learned(slug):
            rival = above_floor(lesson.replay(incumbent, self.ensemble), posts, slug)
        return Trial(judged.positive, judged.groups, above_floor(held_out, posts, slug), rival)


def reason_to_skip(active: Version, slug: str, labels: Labels) -> Finding | None:
    """Needs no model, so a run with nothing to do can say so at once."""
    if not labels.enough_to_learn:
        return Finding(slug, Result.TOO_FEW, what_is_missing(labels))
    incumbent = active.learned(slug)
    if incumbent and incumbent.provenance.digest == labels.digest:
        return Finding(slug, Result.UNCHANGED, "No label has changed since it was learned.")
    return None
