"""Every rule answers for any text, with spans that lie inside it."""

import random

import pytest

from mlcore.text.folding import fold
from mlcore.text.language import is_unread
from mlcore.text.personal import find_personal_details
from mlcore.text.phrases import find_crisis_phrases
from mlcore.text.unclear import unclear_probability

PIECES = [
    *" \n.,()+-@/&'\x00\ud800\u200b\ufffe\u0663\u00b2\u0130\ufdfa\u6b7b\U0001f47b\U0001f62d",
    *["07700", "900123", "44", "oh", "o", "seven", "double", "plus", " at ", " dot ", "gmail"],
    *["snap ", "sam_x", "i go to ", "St ", "High School", "12 ", " road", "ls9 4zz", "quiero "],
    *["i'm suicidal", "&#xD800;", "k i l l", "sdkjfh", " ", " "],
]


def check(text):
    details = find_personal_details(text)
    spans = [(detail.start, detail.end) for detail in details] + find_crisis_phrases(fold(text))
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert 0 <= unclear_probability(text) <= 1
    assert is_unread(text) in (True, False)
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize("seed", range(4))
def test_a_jumble_does_no_harm(seed):
    chance = random.Random(seed)
    for _ in range(500):
        check("".join(chance.choices(PIECES, k=chance.randrange(14))))


@pytest.mark.parametrize("filler", ["a", "a ", "1 ", "a.", "a@", "k1", "\u200b", "\U0001f62d", "&"])
def test_padding_hides_nothing(filler):
    padding = filler * (100_000 // len(filler))
    assert check(f"{padding}\nWell. I'm suicidal, ring 07700 900123")[-2:] == [
        "07700 900123",
        "I'm suicidal",
    ]
