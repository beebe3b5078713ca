import numpy as np
import pytest
import torch

from mlcore.assessment import ModelUnavailable
from mlcore.classifiers.lstm import Lstm, Pieces
from mlcore.classifiers.lstm_training import LstmNetwork
from mlcore.classifiers.protocol import Setup
from mlcore.classifiers.word_vectors import UNKNOWN, WordVectors, pretrained_vectors
from mlcore.learning.experiment import without_starter

GLOVE = "tarot 1 0.1 0\nzodiac 0.9 0 0.1\nlunch 0 1 0.1\ndinner 0.1 0.9 0\n. . . 0 0 1\n\n"


@pytest.mark.parametrize("saved", [GLOVE, "\ufeff" + GLOVE.replace("\n", " \r\n")])
def test_a_glove_file_carries_what_was_learned_to_words_never_seen(tmp_path, saved):
    (path := tmp_path / "glove.txt").write_bytes(saved.encode())
    posts, positive = without_starter(["my tarot", "my lunch"]), np.array([True, False])
    model = Lstm.fit(posts, positive, np.ones(2), reason="horoscopes", setup=Setup(glove=path))
    zodiac, dinner = model.log_odds(without_starter(["my zodiac", "my dinner"]))
    assert zodiac > 0 > dinner


@pytest.mark.parametrize("content", [None, b"", b"a 1 2\nb 1\n", b"a one two\n", b"PK\x03\x04\xff"])
def test_a_bad_glove_file_is_named(tmp_path, content):
    path = tmp_path / "vectors.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ModelUnavailable, match=r"vectors\.txt cannot be read"):
        pretrained_vectors(path)


def test_the_default_vectors_know_common_words_and_negations():
    rows = pretrained_vectors(None).rows("I DON'T like school, zorblatt")
    assert (rows == UNKNOWN).tolist() == [False, False, False, False, True]


def test_numpy_serves_what_torch_trained():
    random = np.random.default_rng(0)
    vectors = WordVectors.of(["one", "two", "three"], random.normal(size=(3, 8)).astype("f"))
    network = LstmNetwork(8).eval()
    texts = [" ".join(random.choice(["one", "two", "three"], size)) for size in (0, 1, 7, 130)]
    expected = network(torch.from_numpy(vectors.table), Pieces.of([*map(vectors.rows, texts)]))
    served = Lstm(vectors, {name: value.numpy() for name, value in network.state_dict().items()})
    assert np.allclose(served.log_odds(without_starter(texts)), expected.detach(), atol=1e-5)
