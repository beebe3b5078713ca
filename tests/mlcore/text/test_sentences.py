from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.text.sentences import MAX_WORDS, split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


def test_sentences_end_at_full_stops_and_line_breaks():
    text = 'Mr. Hall kept us in.  He said "never again." Why though\nit was only a joke'
    assert sentences(text) == [
        "Mr. Hall kept us in.",
        'He said "never again."',
        "Why though",
        "it was only a joke",
    ]


def test_a_text_with_no_full_stops_is_cut_into_even_parts():
    assert [len(part.split()) for part in sentences("and then " * 35)] == [24, 24, 22]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.text(max_size=8) | st.sampled_from([" ", ". ", "\n", "x" * 70, "a b " * 20])))
def test_every_character_but_white_space_is_in_exactly_one_short_sentence(parts):
    text = "".join(parts)
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(sentence.split()) <= MAX_WORDS for sentence in found)
