from dataclasses import replace

import numpy as np
import pytest

from mlcore.assessment import DISTURBING
from mlcore.evaluation.metrics import auc
from mlcore.learning.labels import Label, Labels
from mlcore.learning.lesson import Lesson
from mlcore.learning.report import Report, Result
from mlcore.learning.retraining import Retraining
from mlcore.version import Footing, Provenance, Version
from tests.community import (
    CRISES,
    HOROSCOPES,
    LONELY,
    ORDINARY,
    OTHER_HOROSCOPES,
    head_for,
    labelled,
    read,
    starter,
)

BARE = Version(Footing("starter", "starter"))
ANY = Provenance("", 0.0, provisional=True)


def retrain(posts, labels, *, slug="horoscopes", active=BARE):
    thresholds = {DISTURBING: 0.5, "suicidal-ideation": 0.5}
    version, report = Retraining(active, posts, starter().ensemble, thresholds).run({slug: labels})
    return version, report.findings[0]


def shuffled(labels):
    return replace(labels, positive=np.random.default_rng(0).permutation(labels.positive))


def test_ten_rejections_teach_a_new_reason_provisionally():
    version, finding = retrain(*labelled(HOROSCOPES[:10], ORDINARY[:20]))
    assert (finding.result, finding.kind) == (Result.PROVISIONAL, "quick")
    assert version.heads["horoscopes"].provenance.provisional
    posts, labels = labelled([*OTHER_HOROSCOPES, *HOROSCOPES[10:20]], ORDINARY[20:60])
    assert auc(labels.positive, version.score(posts, "horoscopes")) > 0.95


def test_thirty_check_posts_of_each_kind_make_a_head_final():
    version, finding = retrain(*labelled(HOROSCOPES[:150], ORDINARY[:150], check_every=5))
    assert finding.result is Result.PASSED
    assert finding.why.startswith("Checked on 30 unseen posts of this kind and 30 others.")
    assert not version.heads["horoscopes"].provenance.provisional
    assert Report.from_json(Report([finding]).to_json()).findings == [finding]


@pytest.mark.parametrize("slug", ["horoscopes", DISTURBING])
def test_check_rows_never_train_tune_or_calibrate(slug):
    kind = HOROSCOPES if slug == "horoscopes" else LONELY
    posts, labels = labelled(kind[:30], ORDINARY[:100], check_every=5)
    flipped = replace(labels, positive=labels.positive ^ labels.check)
    versions = [retrain(posts, each, slug=slug)[0] for each in (labels, flipped, labels.to_learn)]
    assert all(version.learned(slug) for version in versions)
    first, *others = (version.score(posts, slug) for version in versions)
    assert all(np.allclose(first, other, atol=1e-6) for other in others)


def test_a_challenger_that_fails_on_check_rows_leaves_the_old_head():
    posts, labels = labelled(HOROSCOPES[:150], ORDINARY[:150], check_every=5)
    good, _ = retrain(posts, labels)
    spoiled = replace(labels, positive=labels.positive ^ ~labels.check)
    version, finding = retrain(posts, spoiled, active=good)
    assert finding.result is Result.FAILED
    assert version.heads["horoscopes"] is good.heads["horoscopes"]


def test_labels_that_follow_no_pattern_give_no_head():
    posts, labels = labelled(ORDINARY[:60], ORDINARY[60:160])
    version, finding = retrain(posts, shuffled(labels))
    assert (finding.result, version.heads) == (Result.FAILED, {})
    assert "too close to guessing" in finding.why


def test_the_old_head_gets_no_credit_for_rows_that_it_memorised():
    posts, labels = labelled([*HOROSCOPES[:20], *ORDINARY[200:206]], ORDINARY[:60])
    early = labels.where(labels.rows % 10 > 0)
    first, _ = retrain(posts, early)
    memorised = auc(labels.positive, first.score(posts, "horoscopes"))
    later = replace(labels, recorded_at=(labels.rows % 10 == 0).astype(float))
    _, finding = retrain(posts, later, active=first)
    assert finding.figures["auc_before"] < memorised - 0.01


def test_a_provisional_head_is_replaced_as_labels_come():
    posts, labels = labelled(HOROSCOPES[:40], ORDINARY[:60])
    first, _ = retrain(posts, labels.where(labels.rows % 5 == 0))
    later = replace(labels, recorded_at=(labels.rows % 5 > 0).astype(float))
    second, finding = retrain(posts, later, active=first)
    assert finding.result is Result.PROVISIONAL
    assert second.heads["horoscopes"] is not first.heads["horoscopes"]


def test_the_same_labels_are_not_learned_twice():
    posts, labels = labelled(HOROSCOPES[:10], ORDINARY[:20])
    first, _ = retrain(posts, labels)
    second, finding = retrain(posts, labels, active=first)
    assert (finding.result, second) == (Result.UNCHANGED, first)


def test_copies_and_earlier_accepts_do_not_count_as_enough():
    posts = read(ORDINARY[:40])
    copies = [Label(row, True, group=0) for row in range(10)]
    earlier = [Label(row, False, row, firm=row < 14) for row in range(10, 40)]
    _, finding = retrain(posts, Labels.of(copies + earlier))
    assert finding.result is Result.TOO_FEW
    assert "4 more posts of this kind and 1 more post accepted as fine" in finding.why
    assert "before the reason was added" in finding.why


def test_the_costlier_classifier_is_chosen_only_where_it_clearly_wins():
    posts, labels = labelled(HOROSCOPES[:30], ORDINARY[:60])
    assert head_for("horoscopes", posts, labels).kind == "quick"
    # A starter that is wildly sure of the wrong things holds a quick head back, and lr not at all.
    wild = np.random.default_rng(0).choice([0.0, 1.0], len(posts))
    misled = replace(posts, starter_scores=posts.starter_scores | {"horoscopes": wild})
    assert head_for("horoscopes", misled, labels).kind == "lr"


def test_probabilities_follow_the_true_rate_and_not_the_balanced_training():
    posts, labels = labelled(ORDINARY[:25], ORDINARY[25:250])
    head = head_for("anything", posts, shuffled(labels))
    assert head.probability(read(ORDINARY[250:])).mean() == pytest.approx(0.1, abs=0.06)


@pytest.mark.parametrize("slug", [DISTURBING, "suicidal-ideation"])
def test_even_a_model_taught_that_crises_are_fine_cannot_lower_one(slug):
    posts, labels = labelled(HOROSCOPES[:30], [*CRISES, *ORDINARY[:30]])
    lesson = Lesson(slug, posts, labels)
    if slug == DISTURBING:
        version = replace(BARE, refit=lesson.fit_ensemble(starter().ensemble, ANY)[0])
    else:
        version = replace(BARE, heads={slug: head_for(slug, posts, labels)})
    crises = read(CRISES)
    assert version.learned(slug).probability(crises).mean() < crises.starter_scores[slug].mean()
    assert (version.score(crises, slug) >= crises.starter_scores[slug]).all()
