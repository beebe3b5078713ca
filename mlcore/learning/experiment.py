"""Learns a new reason from one set of labelled texts, and measures it on another."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mlcore.classifiers.posts import Posts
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
from mlcore.learning.challenger import Lesson
from mlcore.learning.labels import Label, Labels
from mlcore.version import Head, Provenance


def require_both(positive: Flags, groups: Rows) -> None:
    """Cross-validation needs one text of each kind to train on, and another to score."""
    ones, zeros = count_groups(groups, positive), count_groups(groups, ~positive)
    if min(ones, zeros) < 2:
        raise ValueError(
            "Training needs at least two different texts with each label. "
            f"There are {ones:,} labelled 1 and {zeros:,} labelled 0."
        )


def learn_new_reason(
    posts: Posts, positive: Flags, groups: Rows, *, kinds: Sequence[str], seed: int
) -> Head:
    """As retraining would, except that no row is set aside for the gate."""
    require_both(positive, groups)
    labels = Labels.of([Label(row, positive[row], groups[row]) for row in range(len(posts))])
    provenance = Provenance(labels.digest, labels_until=0.0, provisional=True)
    return Lesson("new reason", posts, labels, seed).fit_head(provenance, kinds)[0]


def measure(positive: Flags, scores: Doubles, groups: Rows, *, seed: int) -> dict[str, Interval]:
    """Each figure by its name in words, with a 95% interval."""
    interval = partial(bootstrap, labels=positive, scores=scores, groups=groups, seed=seed)
    return {
        "AUC": interval(auc),
        "Recall at 1% false alarms": interval(partial(recall_at_false_alarms, rate=0.01)),
        "Recall at 5% false alarms": interval(partial(recall_at_false_alarms, rate=0.05)),
        "Accuracy at 0.5": interval(accuracy),
    }


def without_starter(texts: Sequence[str]) -> Posts:
    """Enough for classifiers that read only the words."""
    nothing = np.zeros((len(texts), 0), dtype=np.float32)
    return Posts(texts, nothing, nothing, {})
