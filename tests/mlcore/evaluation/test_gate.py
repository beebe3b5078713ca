import numpy as np
import pytest

from mlcore.evaluation.gate import Trial, enough_to_check, judge, judge_safety


def scored(separation, size=600, seed=0):
    positive = np.arange(size) % 4 == 0
    return separation * positive + np.random.default_rng(seed).normal(size=size)


def trial(challenger, incumbent):
    rows = np.arange(len(challenger))
    return Trial(rows % 4 == 0, rows, challenger, incumbent)


def test_a_head_as_good_as_the_old_one_passes():
    assert judge(trial(scored(1.97), scored(2)), provisional=False).passed


@pytest.mark.parametrize("provisional", [False, True])
def test_a_worse_head_fails_and_the_verdict_says_by_how_much(provisional):
    verdict = judge(trial(scored(1), scored(2)), provisional=provisional)
    assert not verdict.passed
    assert verdict.figures["auc_change_low"] < -0.02
    assert "points worse" in verdict.why


def test_on_check_rows_the_lower_bound_decides_and_in_cross_validation_a_gain_will_do():
    unsure = trial(scored(1.5, size=120, seed=1), scored(2, size=120, seed=3))
    verdict = judge(unsure, provisional=False)
    assert verdict.figures["auc"] > verdict.figures["auc_before"]
    assert not verdict.passed
    assert judge(unsure, provisional=True).passed


def test_a_first_head_must_beat_chance():
    assert not judge(trial(scored(0, size=20_000), None), provisional=False).passed
    assert judge(trial(scored(1), None), provisional=False).passed


@pytest.mark.parametrize(
    ("caught", "alarms", "passed"),
    [
        (30, 10, True),
        (29, 0, False),
        (30, 12, True),
        (30, 13, False),
        (35, 22, True),
        (35, 23, False),
    ],
)
def test_safety_is_judged_on_recall_and_on_false_alarms(caught, alarms, passed):
    def raising(concerns, others):
        return np.concatenate([np.arange(40) < concerns, np.arange(200) < others]).astype(float)

    rows = np.arange(240)
    verdict = judge_safety(Trial(rows < 40, rows, raising(caught, alarms), raising(30, 10)), 0.5)
    assert verdict.passed is passed
    assert f"raises {caught} of 40 real concerns (30 before)" in verdict.why


def test_safety_cannot_pass_on_raised_posts_alone():
    rows = np.arange(100)
    verdict = judge_safety(Trial(rows < 50, rows, np.ones(100), np.ones(100)), 0.5)
    assert not verdict.passed
    assert "new false alarms would not show" in verdict.why


def test_a_safety_head_that_ranks_as_well_but_raises_fewer_fails():
    quieter = trial(scored(2) - 1, scored(2))
    assert judge(quieter, provisional=False).passed
    assert not judge(quieter, provisional=False, safety_threshold=1).passed


def test_thirty_different_check_positives_are_enough_and_copies_are_not():
    rows = np.arange(100)
    assert enough_to_check(rows < 30, rows)
    assert not enough_to_check(rows < 29, rows)
    assert not enough_to_check(rows < 30, np.where(rows < 30, 0, rows))
