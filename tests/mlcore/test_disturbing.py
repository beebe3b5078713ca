import json

import numpy as np
import pytest

from mlcore.disturbing import Ensemble

WORDING = {"despair": "Despair", "joy": "Joy", "noise": "Noise"}


@pytest.fixture(scope="module")
def ensemble():
    """Texts of five sentences. In a disturbing one, a single sentence despairs."""
    chance = np.random.default_rng(0)
    labels = np.arange(600) % 2
    texts = chance.uniform(0, [0.4, 1, 1], size=(600, 5, 3)).astype(np.float32)
    texts[labels == 1, 2, :2] = [0.9, 0.0]
    return Ensemble.fit(WORDING, list(texts), labels, using=["despair", "joy"])


def test_a_fit_finds_the_one_sentence_that_matters(ensemble):
    assert ensemble.probability([0.9, 0.0, 0.5]) > 0.9
    assert ensemble.probability([0.2, 0.5, 0.5]) < 0.1
    assert dict(zip(ensemble.names, np.sign(ensemble.weights), strict=True)) == {
        "despair": 1,
        "joy": -1,
        "noise": 0,
    }


def test_it_names_only_the_signals_that_were_present(ensemble):
    [signal] = ensemble.explain(np.array([0.9, 0.0, 0.9], dtype=np.float32))
    assert (signal.name, signal.label) == ("despair", "Despair")


def test_a_few_verdicts_move_it_a_little_and_many_move_it_far(ensemble):
    missed, fine = [0.2, 0.5, 1.0], [0.2, 0.5, 0.0]

    def after(count):
        return ensemble.refit([missed, fine] * count, [1, 0] * count).probability(missed)

    assert ensemble.probability(missed) < after(1) < 0.5 < 0.9 < after(200)


def test_a_new_signal_changes_no_score_until_it_is_fitted(ensemble):
    rows = np.array([[0.9, 0.0, 0.5, 1.0], [0.2, 0.5, 0.5, 0.0]])
    wider = ensemble.widened(WORDING | {"own": "Own"}, rows)
    assert wider.probability(rows).tolist() == ensemble.probability(rows[:, :3]).tolist()


def test_it_survives_json(ensemble):
    assert Ensemble.from_json(json.loads(json.dumps(ensemble.to_json()))) == ensemble
