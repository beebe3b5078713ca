"""Pins, the time budget, augmentation and the figures for the Models page."""

import json
from dataclasses import replace

import numpy as np
import pytest

from mlcore.augment import copies
from mlcore.augment.recipe import Recipe
from mlcore.classifiers.bert import FineTuned, TunedEncoder
from mlcore.classifiers.blend import encoder_of
from mlcore.evaluation.metrics import weighted_share
from mlcore.learning.choice import cheapest_unbeaten, line_up
from mlcore.learning.contest import validation_groups
from mlcore.learning.insight import PEOPLE
from mlcore.learning.labels import Label, Labels
from mlcore.learning.lesson import Lesson
from mlcore.learning.plan import Plan
from mlcore.learning.report import Report, Result
from mlcore.learning.retraining import Retraining
from mlcore.learning.typical import typical_words
from mlcore.version import Footing, Version
from tests.community import HOROSCOPES, LONELY, ORDINARY, contest_for, labelled, read, starter

BARE = Version(Footing("starter", "starter"))


def retrain(posts, labels, active=BARE, choice="auto", **plan):
    plan = Plan({"horoscopes": choice}, **plan)
    run = Retraining(active, posts, starter().ensemble, {}, plan=plan)
    version, report = run.run({"horoscopes": labels})
    return version, report.findings[0]


def mislabelled(labels, rows):
    return replace(labels, positive=labels.positive ^ np.isin(labels.rows, rows))


@pytest.mark.parametrize(
    ("noise", "chosen"),
    [
        ({"quick": 2, "lr": 3, "bert": 0.2}, ["bert"]),
        ({"quick": 0.1, "lr": 1, "bert": 0.1}, ["quick"]),
        ({"quick": 1, "lr": 1, "bert": 9}, ["quick", "lr"]),
    ],
)
def test_the_cheapest_model_or_mix_that_is_not_clearly_beaten_is_chosen(noise, chosen):
    labels = Labels.of([Label(row, row % 2 == 0, row) for row in range(1000)])
    random = np.random.default_rng(0)
    held_out = {kind: labels.positive + random.normal(0, own, 1000) for kind, own in noise.items()}
    held_out["bert"][300:] = np.nan
    lesson = Lesson("anything", None, labels)
    assert cheapest_unbeaten(lesson, line_up(lesson, held_out)).members == chosen


def test_networks_wait_for_enough_labels_for_room_to_improve_and_for_time():
    few = contest_for("horoscopes", *labelled(HOROSCOPES[:10], ORDINARY[:20]))
    assert "Tried from 150 posts" in few.passed_over["bert"]
    posts, labels = labelled(HOROSCOPES[:160], ORDINARY[:160])
    assert "nothing to gain" in contest_for("horoscopes", posts, labels).passed_over["bert"]
    hurried = contest_for("horoscopes", posts, mislabelled(labels, range(140, 180)), seconds=0)
    assert list(hurried.held_out) == ["quick"]
    assert hurried.passed_over == dict.fromkeys(["lr", "lstm", "bert"], "There was no time left.")


def test_a_pin_is_followed_with_no_new_label_and_no_time_and_quick_runs_leave_it_alone():
    posts, labels = labelled(HOROSCOPES[:30], ORDINARY[:40])
    first, _ = retrain(posts, labels)
    pinned, finding = retrain(posts, labels, first, "lstm", seconds=0)
    assert (finding.result, pinned.heads["horoscopes"].kind) == (Result.PROVISIONAL, "lstm")
    assert retrain(posts, labels, pinned, "lstm", seconds=0)[1].result is Result.UNCHANGED

    later = labels.where(labels.rows > 0)
    assert retrain(posts, later, pinned, quick_only=True)[0] == pinned
    unpinned, finding = retrain(posts, later, pinned)
    assert unpinned.heads["horoscopes"].kind == "quick"
    assert "auc_before" in finding.figures


def test_a_quick_head_stands_in_for_a_pinned_network_until_there_are_labels_for_it():
    version, finding = retrain(*labelled(HOROSCOPES[:10], ORDINARY[:40]), choice="bert")
    assert version.heads["horoscopes"].kind == "quick"
    assert finding.why.startswith("“Fine-tuned BERT” needs 20 posts of this kind")


def test_a_full_run_that_finds_nothing_better_keeps_the_quick_runs_head():
    posts, labels = labelled(HOROSCOPES[:10], ORDINARY[:20])
    quick, _ = retrain(posts, labels, quick_only=True)
    full, finding = retrain(posts, labels, quick)
    assert (finding.result, full) == (Result.UNCHANGED, quick)


@pytest.mark.parametrize(("choice", "mode"), [("lstm", "fixed"), ("lr", "search")])
def test_augmentation_sees_no_row_that_judges_the_model(monkeypatch, choice, mode):
    seen, real = [], copies.synonyms_from

    def watched(source, texts, seed):
        seen.append(set(texts))
        return real(source, texts, seed)

    monkeypatch.setattr(copies, "synonyms_from", watched)
    posts, labels = labelled(HOROSCOPES[:25], ORDINARY[:25], check_every=10)
    retrain(posts, labels, choice=choice, augmentation=mode, recipe=Recipe.of_all(0.1, 1))
    judging = labels.check | np.isin(labels.groups, validation_groups([labels.to_learn], 0))
    assert seen
    assert all(texts.isdisjoint(posts.take(labels.rows[judging]).texts) for texts in seen)


def test_the_insight_finds_wrong_labels_and_survives_being_stored():
    posts, labels = labelled(HOROSCOPES[:60], ORDINARY[:60])
    _, finding = retrain(posts, mislabelled(labels, [20, 90]))
    insight = finding.insight
    assert {(20, False), (90, True)} <= {(each.row, each.positive) for each in insight.disputes}
    assert len(insight.disputes) <= 4
    assert insight.recall.low < insight.recall.value == pytest.approx(59 / 60, abs=0.05)
    assert [point.labels for point in insight.curve] == [8, 15, 30, 60, 120]
    assert [(c.kind, c.auc is None) for c in insight.candidates][1:3] == [
        ("lr", False),
        ("lstm", True),
    ]
    shares = {(each.first, each.second): each.share for each in insight.agreement}
    assert shares["quick", PEOPLE] == pytest.approx(118 / 120, abs=0.04)
    stored = json.dumps(Report([finding]).to_json(), allow_nan=False)
    assert Report.from_json(json.loads(stored)).findings == [finding]


def test_a_share_counts_the_posts_that_each_row_stands_for():
    flags, groups = np.array([True] * 9 + [False]), np.arange(10)
    plain = weighted_share(flags, np.ones(10), groups)
    assert (plain.value, plain.low, plain.high) == pytest.approx((0.9, 0.596, 0.982), abs=1e-3)
    assert weighted_share(flags, np.array([1.0] * 9 + [9]), groups).value == 0.5
    assert weighted_share(flags, np.ones(10), groups // 5).low < plain.low


def test_typical_words_leave_out_what_is_common_or_rare():
    ours = [f"Today my {word} and my stars" for word in ("horoscope", "Horoscopes", "HOROSCOPE!")]
    texts = [*ours, "Stars, says Priya", *["Priya"] * 5, *(f"Lunch today {n}" for n in range(9))]
    assert typical_words(texts, [True] * 9 + [False] * 9) == ["star", "horoscope"]


def test_reasons_share_one_encoder_and_a_version_never_needs_two():
    posts = read([*HOROSCOPES[:24], *LONELY[:24], *ORDINARY[:30]])
    accepts = [Label(row, False, row) for row in range(48, 78)]
    labels = {
        slug: Labels.of([*(Label(row, True, row) for row in rows), *accepts])
        for slug, rows in (("horoscopes", range(24)), ("lonely", range(24, 48)))
    }
    plan = Plan(dict.fromkeys(labels, "bert"), seconds=0)
    version, _ = Retraining(BARE, posts, starter().ensemble, {}, plan=plan).run(labels)
    heads = version.heads
    assert [head.kind for head in heads.values()] == ["bert", "bert"]
    assert encoder_of(heads["horoscopes"].classifier) is encoder_of(heads["lonely"].classifier)
    unseen = read([HOROSCOPES[30], LONELY[30], ORDINARY[40]])
    assert [version.score(unseen, slug).argmax() for slug in labels] == [0, 1]

    # A reason whose labels were erased cannot be learned again, and keeps its earlier encoder.
    earlier = replace(heads["lonely"], classifier=FineTuned(TunedEncoder(b"old", b"old"), 0))
    active = replace(BARE, heads={"erased": earlier})
    labels["erased"] = Labels.of(accepts)
    version, report = Retraining(active, posts, starter().ensemble, {}, plan=plan).run(labels)
    kinds = {slug: head.kind for slug, head in version.heads.items()}
    assert kinds == {"erased": "bert", "horoscopes": "quick", "lonely": "quick"}
    assert "serving two would slow every post" in report.findings[0].why
