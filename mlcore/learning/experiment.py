"""Learns a new reason from one set of labelled texts, and measures it on another."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mlcore.assessment import Reading
from mlcore.classifiers.posts import Posts, Summary
from mlcore.evaluation.metrics import (
    Doubles,
    Flags,
    Interval,
    Rows,
    accuracy,
    auc,
    bootstrap,
    recall_at_false_alarms,
)
from mlcore.evaluation.splits import count_groups
from mlcore.learning.contest import Contest, hold_contests, validation_groups
from mlcore.learning.labels import Label, Labels
from mlcore.learning.lesson import Lesson, one_thread
from mlcore.learning.plan import Plan
from mlcore.version import Head, Provenance

NEW_REASON = "new reason"
_TEXTS_AT_ONCE = 256


def require_both(positive: Flags, groups: Rows) -> None:
    """Cross-validation needs one text of each kind to train on, and another to score."""
    ones, zeros = count_groups(groups, positive), count_groups(groups, ~positive)
    if min(ones, zeros) < 2:
        raise ValueError(
            "Training needs at least two different texts with each label. "
            f"There are {ones:,} labelled 1 and {zeros:,} labelled 0."
        )


@one_thread()
def learn_new_reason(
    posts: Posts,
    positive: Flags,
    groups: Rows,
    *,
    plan: Plan,
    seed: int,
    detail: Callable[[str], None] = lambda message: None,
) -> tuple[Head, Contest]:
    """As retraining would learn `NEW_REASON`, except that no row is set aside for the gate.

    A pin is followed however few the rows are.
    """
    require_both(positive, groups)
    labels = Labels.of([Label(row, positive[row], groups[row]) for row in range(len(posts))])
    lesson = Lesson(NEW_REASON, posts, labels, seed, validation_groups([labels], seed))
    contest = hold_contests([lesson], plan, detail=detail, fewest_pinned=0)[NEW_REASON]
    provenance = Provenance(labels.digest, labels_until=0.0, provisional=True)
    return contest.head(contest.winner(), provenance), contest


def measure(positive: Flags, scores: Doubles, groups: Rows, *, seed: int) -> dict[str, Interval]:
    """Each figure by its name in words, with a 95% interval."""
    interval = partial(bootstrap, labels=positive, scores=scores, groups=groups, seed=seed)
    return {
        "AUC": interval(auc),
        "Recall at 1% false alarms": interval(partial(recall_at_false_alarms, rate=0.01)),
        "Recall at 5% false alarms": interval(partial(recall_at_false_alarms, rate=0.05)),
        "Accuracy at 0.5": interval(accuracy),
    }


def read_posts(read: Callable[[Sequence[str]], list[Reading]], texts: Sequence[str]) -> Posts:
    starts = range(0, len(texts), _TEXTS_AT_ONCE)
    readings = [
        Summary.of(r) for start in starts for r in read(texts[start : start + _TEXTS_AT_ONCE])
    ]
    return Posts.from_readings(texts, readings)


def without_starter(texts: Sequence[str]) -> Posts:
    """Enough for classifiers that read only the words."""
    nothing = np.zeros((len(texts), 0), dtype=np.float32)
    return Posts(texts, nothing, nothing, {})
