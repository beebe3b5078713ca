"""Posts with no meaning to moderate: keyboard mash, bare punctuation, repetition, filler."""

import math
import re

from mlcore.text.folding import fold
from mlcore.text.mash import mash_odds
from mlcore.text.words import ascii_words, english, word_set

_CLEAR = 0.01
_EMOTICON = re.compile(r"[:;=]['^-]?[()\[\]/\\|*3]|[()]'?[:;]|</?3|[\^>;-][_.-]+[\^<;-]|\^\^|\+1")
_LINK = re.compile(r"(?:https?://|www\.)\S+")
_LOREM = word_set("""
    lorem ipsum dolor sit amet consectetur adipiscing elit sed eiusmod tempor incididunt ut labore
    et dolore magna aliqua enim ad minim veniam quis nostrud exercitation ullamco laboris nisi
""")
# Said over and over, these mean more and not less.
_CRIES = word_set("""
    help please pls no stop why sorry die dead death kill hate hurt hurts pain cut alone bye goodbye
    suicide scared ugly fat stupid worthless useless fuck hug hugs crying ha haha lol yes
""")


def unclear_probability(text: str) -> float:
    """A grade from 0 to 1, set by rule: no public labels exist to calibrate it on."""
    words = ascii_words(text)
    distinct = set(words)
    if len(distinct) > 2 and len(distinct & english()) > 0.75 * len(distinct):
        return _CLEAR
    if any(character.isalpha() and not character.isascii() for character in set(text)):
        return _CLEAR  # Another language may mean a great deal.
    folded = _LINK.sub("link", fold(text).text)
    plain = ascii_words(folded)
    if not plain:
        return _without_letters(folded)
    if not words:
        return _CLEAR  # Emoji.
    if is_filler(plain):
        return 0.95
    return max(_CLEAR, _repetition(words), _mash(plain))


def is_filler(words: list[str]) -> bool:
    return (
        "lorem" in words
        and sum(word in _LOREM for word in words[:40]) * 2 > len(words[:40])
        and (sum(word in english() for word in words) * 2 < len(words) + 1)
    )


def _without_letters(text: str) -> float:
    if _EMOTICON.search(text) and len(text) < 40:
        return 0.1
    digits = sum(map(str.isdigit, text))
    if digits:
        return 0.2 if digits < 7 else 0.6  # An age, a score out of ten or a helpline is an answer.
    return 0.7 if 0 < len(text.strip()) <= 3 else 0.9


def _repetition(words: list[str]) -> float:
    distinct = set(words)
    letters = "".join(words)
    if len(set(letters)) == 1:
        # "k", "xxx" and "mmm" are replies.
        return 0.2 if len(letters) < 5 else 0.65 if len(letters) < 10 else 0.85
    if len(distinct) == 1 and len(words) >= 3 and distinct.isdisjoint(_CRIES):
        return min(0.9, 0.15 * len(words))
    return 0.0


def _mash(words: list[str]) -> float:
    """The share of the letters that is mash, less for each real word beside it."""
    distinct = set(words)
    unknown = [word for word in distinct if word not in english() or len(word) < 3]
    # Short bursts such as "sdf jkl dfg" only show together.
    together = _chance(mash_odds("".join(sorted(unknown)))) if len(unknown) > 2 else 0.0
    mashed = sum(
        len(word) * max(_chance(mash_odds(word)), together if len(word) > 2 else 0.0)
        for word in unknown
    )
    real = sum(word in english() and (len(word) > 2 or word == "i") for word in distinct)
    share = mashed / sum(map(len, distinct))
    return 0.97 * share * (1.0 if real < 2 or real * 5 < len(distinct) else 0.5)


def _chance(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
