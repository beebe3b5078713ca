from functools import partial

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

from mlcore.evaluation.calibration import Calibration
from mlcore.evaluation.metrics import (
    accuracy,
    auc,
    bootstrap,
    false_alarm_rate,
    recall,
    recall_at_false_alarms,
)
from mlcore.evaluation.splits import assign_folds


def noisy(size, seed=0, rate=0.3):
    random = np.random.default_rng(seed)
    labels = random.random(size) < rate
    return labels, np.round(labels + random.normal(size=size), 1)


@pytest.mark.parametrize("seed", range(5))
def test_figures_agree_with_scikit_learn_on_tied_scores(seed):
    labels, scores = noisy(300, seed)
    assert auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    alarms, recalls, _ = roc_curve(labels, scores, drop_intermediate=False)
    for rate in (0, 0.01, 0.29, 1):
        expected = recalls[alarms <= rate].max()
        assert recall_at_false_alarms(labels, scores, rate) == pytest.approx(expected)


def test_a_score_at_the_threshold_is_flagged():
    labels, scores = [1, 1, 0, 0, 0, 0], [0.5, 0.4, 0.5, 0.1, 0.1, 0.1]
    assert recall(labels, scores, 0.5) == 0.5
    assert false_alarm_rate(labels, scores, 0.5) == 0.25
    assert accuracy(labels, scores) == pytest.approx(4 / 6)


def test_one_class_or_a_missing_score_is_refused():
    with pytest.raises(ValueError, match="one positive and one negative"):
        bootstrap(auc, [1, 1], [0.2, 0.3])
    with pytest.raises(ValueError, match="not a number"):
        auc([0, 1], [0.2, float("nan")])


def test_copies_do_not_narrow_an_interval_when_drawn_by_group():
    labels, scores = noisy(60)
    alone = bootstrap(auc, labels, scores)
    copies = np.repeat(labels, 20), np.repeat(scores, 20)
    naive = bootstrap(auc, *copies)
    grouped = bootstrap(auc, *copies, groups=[f"post {n // 20:02}" for n in range(1200)])
    assert alone.low < alone.value < alone.high
    assert (grouped.low, grouped.high) == pytest.approx((alone.low, alone.high))
    assert naive.high - naive.low < (alone.high - alone.low) / 3


def test_a_paired_difference_cancels_what_two_models_share():
    labels, scores = noisy(100)
    change = bootstrap(partial(recall_at_false_alarms, rate=0.1), labels, scores, minus=scores * 2)
    assert (change.value, change.low, change.high) == (0, 0, 0)


def test_folds_keep_groups_whole_and_share_out_the_positives():
    groups = np.repeat(np.arange(50), 3)
    positive = groups < 5
    folds = assign_folds(positive, groups, folds=5, seed=1)
    assert all(len(set(folds[groups == group])) == 1 for group in range(50))
    assert sorted(folds[positive]) == sorted(list(range(5)) * 3)


def test_calibration_gives_the_true_rate_of_a_sample_that_left_most_negatives_out():
    labels, scores = noisy(20_000, rate=0.05)
    sampled = labels | (np.arange(len(labels)) % 10 == 0)
    stands_for = np.where(labels, 1.0, 10.0)
    fitted = Calibration.fit(scores[sampled], labels[sampled], stands_for[sampled])
    assert fitted.probability(scores).mean() == pytest.approx(labels.mean(), abs=0.005)


def test_calibration_never_reverses_the_order_nor_makes_a_few_labels_certain():
    labels, ones = np.array([True] * 5 + [False] * 5), np.ones(10)
    scores = np.where(labels, 1.0, -1.0)
    assert Calibration.fit(-scores, labels, ones).slope > 0
    assert 0.8 < Calibration.fit(scores, labels, ones).probability(scores).max() < 0.99
