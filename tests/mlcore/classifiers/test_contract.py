"""What every kind of classifier must do."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from mlcore.classifiers.blend import CLASSIFIERS, RULES
from mlcore.classifiers.drawing import draw_rows
from mlcore.classifiers.hashing import BUCKETS
from mlcore.classifiers.learners import LEARNERS
from mlcore.classifiers.lr import count_words
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Setup
from mlcore.classifiers.quick import QuickHead, character_ngrams
from mlcore.classifiers.shelf import Shelf
from mlcore.evaluation.metrics import auc
from mlcore.learning.choice import Entrant, blend_of
from mlcore.starter.model import SHIPPED, fingerprint
from mlcore.version import Footing, Provenance, Version
from mlcore.version_folder import keep_starter, version_folder, write_version
from tests.community import HOROSCOPES, ORDINARY, contest_for, labelled, read

AWKWARD = ["", " ", "a", "the and of", "🙂", "\0", "\ud83d", "x" * 5000, "word " * 3000, "مرحبا"]
SECRET = "zorblatt"
WITHOUT_BERT = [kind for kind in LEARNERS if kind != "bert"]


@cache
def heads():
    """One of each kind, from a single contest, since fine-tuning is slow."""
    posts, labels = labelled(
        [f"{text} {SECRET}" for text in HOROSCOPES[:3]] + HOROSCOPES[40:64], ORDINARY[:40]
    )
    contest = contest_for("horoscopes", posts, labels, "blend")
    entrants = [Entrant(kind, own) for kind, own in contest.held_out.items()]
    entrants += [blend_of(contest.lesson, rule, contest.held_out) for rule in RULES]
    return {each.kind: contest.head(each, Provenance("", 0.0, True)) for each in entrants}


def fit(kind, reason="horoscopes"):
    posts, labels = labelled(HOROSCOPES[:20], ORDINARY[:40])
    return kind.fit(posts, labels.positive, labels.balanced_weights(), reason=reason, setup=Setup())


def afresh(posts, texts=None):
    """Without what a classifier has remembered of them."""
    return Posts(texts or posts.texts, posts.embeddings, posts.signals, posts.starter_scores)


@pytest.fixture(params=CLASSIFIERS)
def kind(request):
    return request.param


@pytest.fixture
def trained(kind):
    return heads()[kind].classifier


@pytest.fixture
def unseen():
    return labelled(HOROSCOPES[20:40], ORDINARY[40:80])


def test_it_ranks_unseen_posts(trained, unseen):
    posts, labels = unseen
    assert auc(labels.positive, trained.log_odds(posts)) > 0.95


def test_it_scores_the_same_after_saving_and_keeps_no_word_of_a_post(
    kind, trained, unseen, tmp_path
):
    posts, _ = unseen
    entry = json.dumps(trained.save(Shelf(tmp_path)))
    loaded = CLASSIFIERS[kind].load(json.loads(entry), Shelf(tmp_path), reason="horoscopes")
    assert np.array_equal(loaded.log_odds(afresh(posts)), trained.log_odds(posts))
    stored = entry.encode() + b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert not any(text.encode() in stored for text in (SECRET, *HOROSCOPES[40:44], ORDINARY[0]))


def test_a_score_does_not_depend_on_the_other_posts(kind, trained, unseen):
    posts = unseen[0].take(np.arange(0, 60, 6))
    alone = [trained.log_odds(afresh(posts.take(np.array([row]))))[0] for row in range(len(posts))]
    assert np.allclose(alone, trained.log_odds(posts), atol=1e-3)


@cache
def awkward_posts():
    return afresh(read(ORDINARY[: len(AWKWARD)]), AWKWARD)


def test_any_text_gets_a_score(trained):
    assert np.isfinite(trained.log_odds(awkward_posts())).all()


def test_the_end_of_a_long_text_counts(trained):
    opening = " ".join(ORDINARY[100:160])
    posts = read([f"{opening} {' '.join(ending[160:170])}" for ending in (HOROSCOPES, ORDINARY)])
    with_horoscopes, without = trained.log_odds(posts)
    assert with_horoscopes > without


SERVE = """
import json, sys
from pathlib import Path
from mlcore.scorer import Scorer
[said] = Scorer.load(Path(sys.argv[1])).assess([sys.argv[2]])
print(json.dumps([said.reasons, [p.reason for p in said.passages], "torch" in sys.modules]))
"""


def test_every_kind_is_served_without_torch_and_shared_files_are_kept_once(tmp_path):
    keep_starter(tmp_path, SHIPPED)
    version = Version(Footing(fingerprint(), fingerprint()), heads())
    first, second = (version_folder(tmp_path, name) for name in ("v1", "v2"))
    for folder in (first, second):
        write_version(folder, version, {})
    assert len(list(second.glob("*.safetensors"))) == len(LEARNERS) + 1  # With the word vectors.
    largest = max(second.iterdir(), key=lambda path: path.stat().st_size)
    assert largest.samefile(first / largest.name)

    output = subprocess.check_output([sys.executable, "-c", SERVE, second, HOROSCOPES[30]])
    reasons, marked, has_torch = json.loads(output)
    assert not has_torch
    for kind, head in heads().items():
        assert reasons[kind] == pytest.approx(
            head.probability(read(HOROSCOPES[30:31]))[0], abs=1e-3
        )
        assert kind in marked


def test_a_vote_needs_most_members_and_any_needs_one(unseen):
    posts, _ = unseen
    vote, either = (heads()[rule].classifier for rule in ("vote", "any"))
    members = zip(vote.parts[:3], vote.members[:3], strict=True)
    scores = np.array([part.calibration.log_odds(own.log_odds(posts)) for part, own in members])
    three = [replace(b, parts=b.parts[:3], members=b.members[:3]) for b in (vote, either)]
    for bar in np.quantile(scores, [0.2, 0.5, 0.8]):
        flags = (scores > bar).sum(axis=0)
        assert np.array_equal(three[0].log_odds(posts) > bar, flags >= 2)
        assert np.array_equal(three[1].log_odds(posts) > bar, flags >= 1)


@pytest.mark.parametrize("kind", WITHOUT_BERT)
def test_training_again_gives_the_same_scores(kind, unseen):
    first, second = (fit(LEARNERS[kind]).log_odds(unseen[0]) for _ in range(2))
    assert np.allclose(first, second, atol=1e-3)


def test_networks_draw_each_row_as_often_as_its_weight_says():
    drawn = draw_rows(np.array([3.0, 1.0, 0.0, 1.0, 5.0]), 20, np.random.default_rng(0))
    assert np.bincount(drawn).tolist() == [6, 2, 0, 2, 10]


@pytest.mark.parametrize("kind", WITHOUT_BERT)
def test_a_label_with_next_to_no_weight_teaches_next_to_nothing(kind):
    posts, labels = labelled([*HOROSCOPES[:20], *ORDINARY[80:200]], ORDINARY[:40])
    weights = np.where((labels.rows >= 20) & labels.positive, 1e-6, labels.positive + 1.0)
    trained = LEARNERS[kind].fit(posts, labels.positive, weights, reason="other", setup=Setup())
    assert (trained.log_odds(read(ORDINARY[40:80])) < 0).all()


def test_a_quick_head_keeps_what_the_starter_knows_beyond_its_few_labels():
    posts = read(["You are a stupid ugly idiot and everyone hates you", ORDINARY[200]])
    gap = {r: -np.diff(fit(QuickHead, r).log_odds(posts))[0] for r in ("offensive", "horoscopes")}
    assert gap["offensive"] > gap["horoscopes"] + 2


def test_lr_drops_case_punctuation_and_stop_words_and_keeps_lemmas():
    counts = count_words(["The CARDS, foretold it, children!", "card foretells child"]).toarray()
    assert counts[0].sum() == 3
    assert np.array_equal(counts[0], counts[1])


def test_hashes_never_change_since_saved_versions_rely_on_them():
    assert BUCKETS == 131_072
    assert count_words(["tarot cards"]).indices.tolist() == [11305, 87844]
    assert character_ngrams(["hi"]).indices.tolist() == [34501, 46609, 72257, 81042, 96562, 111879]
