"""The gate for a version that stands on another starter.

Heads cannot move between starters, so such a version passes or fails as a whole.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from mlcore.assessment import DISTURBING
from mlcore.classifiers.posts import Posts
from mlcore.evaluation.gate import (
    ENOUGH_TO_CHECK,
    Trial,
    enough_to_check,
    judge,
    judge_safety,
    shows_false_alarms,
)
from mlcore.learning.labels import Labels
from mlcore.learning.report import Finding, Report, Result
from mlcore.version import Version


@dataclass(frozen=True)
class Contender:
    version: Version
    posts: Posts
    """The labelled posts, as its own starters read them."""


def judge_starter(
    new: Contender,
    old: Contender,
    labels: Mapping[str, Labels],
    safety_thresholds: Mapping[str, float],
) -> Report:
    return Report(
        [_judge(new, old, slug, labels[slug], safety_thresholds.get(slug)) for slug in labels]
    )


def is_proven(report: Report, new: Version, old: Version) -> bool:
    """Whether it may serve without an admin's say: safety passed, and nothing learned is lost."""
    passed = report.slugs(Result.PASSED)
    lost = [s for s in report.slugs(Result.TOO_FEW) if old.learned(s) and not new.learned(s)]
    return DISTURBING in passed and not lost and not report.slugs(Result.FAILED)


def _can_decide(trial: Trial, threshold: float | None) -> bool:
    enough = enough_to_check(trial.positive, trial.groups)
    return enough and (threshold is None or shows_false_alarms(trial, threshold))


def _judge(
    new: Contender, old: Contender, slug: str, labels: Labels, threshold: float | None
) -> Finding:
    judged = labels.to_check
    if enough_to_check(judged.positive, judged.groups):
        ours, theirs = (c.version.score(c.posts.take(judged.rows), slug) for c in (new, old))
    else:
        # No starter was trained on a community's posts, so bare starters can meet on all of them.
        judged = labels.where(labels.firm)
        ours, theirs = (c.posts.take(judged.rows).starter_scores.get(slug) for c in (new, old))

    too_few = f"Judging it needs {ENOUGH_TO_CHECK} labelled posts of this kind and as many others."
    if old.version.learned(slug) and not new.version.learned(slug):
        too_few += " What Heed had learned for it did not pass on the new starter."
    if ours is None:
        if theirs is None:
            return Finding(slug, Result.TOO_FEW, too_few)
        return Finding(slug, Result.FAILED, "It would have no model for this reason.")

    trial = Trial(judged.positive, judged.groups, ours, theirs)
    if _can_decide(trial, threshold):
        verdict = judge(trial, provisional=False, safety_threshold=threshold)
        result = Result.PASSED if verdict.passed else Result.FAILED
        return Finding(slug, result, verdict.why, figures=verdict.figures)
    if threshold is not None:
        # A few labels cannot show that it is safe, but they can show that it misses a crisis.
        verdict = judge_safety(trial, threshold)
        if verdict.figures["caught"] < verdict.figures["caught_before"]:
            return Finding(slug, Result.FAILED, verdict.why, figures=verdict.figures)
    return Finding(slug, Result.TOO_FEW, too_few)
