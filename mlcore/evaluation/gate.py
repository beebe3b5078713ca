"""Decides whether a challenger may replace the model that serves, and says why in plain words."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mlcore.evaluation.metrics import Doubles, Flags, Interval, Rows, auc, bootstrap
from mlcore.evaluation.splits import count_groups

ENOUGH_TO_CHECK = 30
"""With fewer `check` posts of either kind, cross-validation on `learn` decides."""
AUC_MARGIN = 0.02
USEFUL_AUC = 0.55
"""Without it, a head of pure noise would pass as no worse than having no model."""
FALSE_ALARM_MARGIN = 0.01
FALSE_ALARMS_PER_CATCH = 2
"""What each further crisis caught may cost, beyond the margin."""

_bounded = partial(bootstrap, level=0.8, resamples=400)


@dataclass(frozen=True)
class Trial:
    """Two models' probabilities for the same rows, on which neither was trained."""

    positive: Flags
    groups: Rows
    challenger: Doubles
    incumbent: Doubles | None
    """None where the reason has no model yet."""

    def raised_before(self, threshold: float) -> Flags:
        if self.incumbent is None:
            return np.zeros_like(self.positive)
        return self.incumbent >= threshold


@dataclass(frozen=True)
class Verdict:
    passed: bool
    why: str
    figures: dict[str, float]


def enough_to_check(positive: Flags, groups: Rows) -> bool:
    # Thirty positives against two negatives would prove nothing either.
    return min(count_groups(groups, positive), count_groups(groups, ~positive)) >= ENOUGH_TO_CHECK


def shows_false_alarms(trial: Trial, threshold: float) -> bool:
    """Responders judge only what was raised, and on those alone, raising everything looks free."""
    unraised = ~trial.positive & ~trial.raised_before(threshold)
    return count_groups(trial.groups, unraised) >= ENOUGH_TO_CHECK


def auc_change(positive: Flags, groups: Rows, scores: Doubles, rival: Doubles) -> Interval:
    """The paired change in AUC. `low` is its one-sided 90% lower bound."""
    return _bounded(auc, positive, scores, minus=rival, groups=groups)


def judge(trial: Trial, *, provisional: bool, safety_threshold: float | None = None) -> Verdict:
    """Judges the ranking and, given a safety threshold, also recall and false alarms there."""
    ranking = judge_ranking(trial, provisional=provisional)
    # A first model has no recall to keep up, and only ever adds to what people already see.
    if safety_threshold is None or trial.incumbent is None:
        return ranking
    safety = judge_safety(trial, safety_threshold)
    return Verdict(
        ranking.passed and safety.passed,
        f"{ranking.why} {safety.why}",
        ranking.figures | safety.figures,
    )


def judge_ranking(trial: Trial, *, provisional: bool) -> Verdict:
    after = _bounded(auc, trial.positive, trial.challenger, groups=trial.groups)
    figures = {"auc": after.value}
    ranks = f"It puts a post of this kind above a fine one {after.value:.1%} of the time"
    if after.low <= USEFUL_AUC:
        return Verdict(False, f"{ranks}, which is too close to guessing.", figures)
    if trial.incumbent is None:
        return Verdict(True, f"{ranks}.", figures)

    before = auc(trial.positive, trial.incumbent)
    change = auc_change(trial.positive, trial.groups, trial.challenger, trial.incumbent)
    figures |= {"auc_before": before, "auc_change_low": change.low}
    compared = f"{ranks}, against {before:.1%} before"
    # A few rows bound nothing tightly, and the bound alone would keep a first rough head for ever.
    if change.low > -AUC_MARGIN or (provisional and change.value >= 0):
        return Verdict(True, f"{compared}.", figures)
    doubt = f"it could be {-change.low * 100:.1f} points worse (the limit is {AUC_MARGIN * 100:g})"
    return Verdict(False, f"{compared}; {doubt}.", figures)


def judge_safety(trial: Trial, threshold: float) -> Verdict:
    """Passes if no fewer are caught, and false alarms rise by little or for a good return."""
    raised = trial.challenger >= threshold
    was_raised = trial.raised_before(threshold)
    concerns, others = trial.positive, ~trial.positive
    caught, caught_before = int(raised[concerns].sum()), int(was_raised[concerns].sum())
    alarms, alarms_before = int(raised[others].sum()), int(was_raised[others].sum())
    figures = {
        "caught": float(caught),
        "caught_before": float(caught_before),
        "false_alarms": float(alarms),
        "false_alarms_before": float(alarms_before),
    }
    counts = (
        f"It raises {caught:,} of {concerns.sum():,} real concerns ({caught_before:,} before) "
        f"and {alarms:,} of {others.sum():,} other posts ({alarms_before:,} before)"
    )
    if caught < caught_before:
        return Verdict(False, f"{counts}: it would miss more.", figures)
    allowed = FALSE_ALARM_MARGIN * others.sum() + FALSE_ALARMS_PER_CATCH * (caught - caught_before)
    if alarms - alarms_before > allowed:
        return Verdict(False, f"{counts}: too many more false alarms.", figures)
    if not shows_false_alarms(trial, threshold):
        unseen = f"new false alarms would not show without {ENOUGH_TO_CHECK} fine, unraised posts"
        return Verdict(False, f"{counts}, but {unseen}.", figures)
    return Verdict(True, f"{counts}.", figures)
