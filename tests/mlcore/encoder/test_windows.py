import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.encoder.network import load_windower
from mlcore.encoder.windows import LEAD_IN_TOKENS, WINDOW_TOKENS, by_token_budget
from mlcore.starter.recipe.presets import PRESETS
from mlcore.text.sentences import split_sentences


@pytest.fixture(scope="module")
def windower():
    return load_windower(PRESETS["shared"].architecture)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=20) | st.sampled_from(["we ran far " * 30, "?#" * 200, ". "])))
def test_every_token_is_scored_once_in_a_window_that_fits(windower, parts):
    text = "".join(parts)
    [document] = windower.documents([text])
    scored = [t for w in document.windows for a, b in w.sentences for t in w.ids[a:b]]
    encode = windower.tokenizer.encode
    wanted = [t for a, b in split_sentences(text) for t in encode(text[a:b]).ids[1:-1]]
    assert scored == (wanted or [windower.last])
    assert max(len(window.ids) for window in document.windows) <= WINDOW_TOKENS
    assert len(document.sentences) == len(document.sentence_lengths)


def test_a_window_begins_with_the_end_of_the_one_before(windower):
    [document] = windower.documents([" ".join(f"line {n} is here." for n in range(40))])
    first, second = document.windows
    assert second.ids[1 : 1 + LEAD_IN_TOKENS] == first.ids[-1 - LEAD_IN_TOKENS : -1]


def test_a_control_token_in_a_post_is_only_text(windower):
    [document] = windower.documents(["before [SEP] after"])
    assert document.windows[0].ids.count(windower.last) == 1


def test_batches_hold_texts_of_like_length_within_the_budget(windower):
    documents = windower.documents(["word " * (1 + n * 7 % 30) for n in range(60)])
    batches = list(by_token_budget(documents, lambda document: document.windows, 100))
    lengths = [[len(document.windows[0].ids) for document in batch] for batch in batches]
    assert all(len(batch) * max(batch) <= 100 for batch in lengths)
    flat = [length for batch in lengths for length in batch]
    assert flat == sorted(len(document.windows[0].ids) for document in documents)
