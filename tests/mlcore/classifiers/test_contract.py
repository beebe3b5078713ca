"""What every kind of classifier must do."""

import numpy as np
import pytest
import safetensors.numpy

from mlcore.classifiers import CLASSIFIERS
from mlcore.classifiers.hashing import BUCKETS
from mlcore.classifiers.lr import count_words
from mlcore.classifiers.quick import QuickHead, character_ngrams
from mlcore.evaluation.metrics import auc
from tests.community import HOROSCOPES, ORDINARY, labelled, read

AWKWARD = ["", " ", "a", "the and of", "🙂", "\0", "\ud83d", "x" * 5000, "word " * 3000, "مرحبا"]


def fit(kind, reason="horoscopes", seed=0):
    posts, labels = labelled(HOROSCOPES[:20], ORDINARY[:40])
    return kind.fit(posts, labels.positive, labels.balanced_weights(), reason=reason, seed=seed)


@pytest.fixture(params=CLASSIFIERS.values(), ids=CLASSIFIERS)
def kind(request):
    return request.param


@pytest.fixture
def unseen():
    return labelled(HOROSCOPES[20:40], ORDINARY[40:80])


def test_it_ranks_unseen_posts(kind, unseen):
    posts, labels = unseen
    assert auc(labels.positive, fit(kind).log_odds(posts)) > 0.95


def test_it_scores_the_same_after_saving_and_after_training_again(kind, unseen):
    posts, _ = unseen
    trained = fit(kind)
    stored = safetensors.numpy.save(trained.tensors())
    loaded = kind.from_tensors(safetensors.numpy.load(stored), reason="horoscopes")
    assert np.array_equal(loaded.log_odds(posts), trained.log_odds(posts))
    assert np.allclose(fit(kind).log_odds(posts), trained.log_odds(posts), atol=1e-3)


def test_a_score_does_not_depend_on_the_other_posts(kind, unseen):
    posts, _ = unseen
    trained = fit(kind)
    alone = [trained.log_odds(posts.take(np.array([row])))[0] for row in range(len(posts))]
    assert np.allclose(alone, trained.log_odds(posts), atol=1e-4)


def test_any_text_gets_a_score(kind):
    posts = read(ORDINARY[: len(AWKWARD)])
    awkward = type(posts)(AWKWARD, posts.embeddings, posts.signals, posts.starter_scores)
    assert np.isfinite(fit(kind).log_odds(awkward)).all()


def test_the_end_of_a_long_text_counts(kind):
    opening = " ".join(ORDINARY[100:160])
    posts = read([f"{opening} {' '.join(ending[160:170])}" for ending in (HOROSCOPES, ORDINARY)])
    with_horoscopes, without = fit(kind).log_odds(posts)
    assert with_horoscopes > without


def test_a_label_with_next_to_no_weight_teaches_next_to_nothing(kind, unseen):
    posts, labels = labelled([*HOROSCOPES[:20], *ORDINARY[80:200]], ORDINARY[:40])
    weights = np.where((labels.rows >= 20) & labels.positive, 1e-6, labels.positive + 1.0)
    trained = kind.fit(posts, labels.positive, weights, reason="horoscopes", seed=0)
    assert (trained.log_odds(read(ORDINARY[40:80])) < 0).all()


def test_a_quick_head_keeps_what_the_starter_knows_beyond_its_few_labels():
    posts = read(["You are a stupid ugly idiot and everyone hates you", ORDINARY[200]])
    gap = {r: -np.diff(fit(QuickHead, r).log_odds(posts))[0] for r in ("offensive", "horoscopes")}
    assert gap["offensive"] > gap["horoscopes"] + 2


def test_lr_drops_case_punctuation_stop_words_and_endings():
    counts = count_words(["The CARDS, predicted it!", "card predicts"]).toarray()
    assert counts[0].sum() == 2
    assert np.array_equal(counts[0], counts[1])


def test_hashes_never_change_since_saved_versions_rely_on_them():
    assert BUCKETS == 131_072
    assert count_words(["tarot cards"]).indices.tolist() == [11305, 87844]
    assert character_ngrams(["hi"]).indices.tolist() == [34501, 46609, 72257, 81042, 96562, 111879]
