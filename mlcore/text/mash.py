"""Telling letters struck at random on a QWERTY keyboard from words, in any language."""

import math
import re
from collections import Counter
from functools import cache
from itertools import pairwise
from string import ascii_lowercase

from mlcore.text.words import english

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_ROLL = re.compile(r"(.{3,8})\1")
_VOWELS = "aeiouy"


def mash_odds(word: str) -> float:
    """The log-odds that a run of lower-case ASCII letters is mash."""
    if len(word) < 4 or word in english():
        return -10.0
    # A pair counts once, so that "hahahaha" and "nooooo" gather no evidence by their length.
    odds = _pair_odds()
    evidence = sum(odds[pair] for pair in set(pairwise(word)))
    along_a_row = any(word[at : at + 5] in row for row in _ROWS for at in range(len(word) - 4))
    roll = _ROLL.search(word[:40])
    rolled = roll is not None and len(set(roll[1])) > 2 and roll[1] not in english()
    return evidence + 10.0 * along_a_row + 6.0 * rolled - 3.0


@cache
def _pair_odds() -> dict[tuple[str, str], float]:
    """How much likelier each letter is to follow another in mash than in words."""
    counts = Counter(pairwise(" ".join(english())))
    odds = {}
    for first in ascii_lowercase:
        struck = {second: _ease(first, second) for second in ascii_lowercase}
        all_struck = sum(struck.values())
        all_written = sum(counts[first, second] for second in ascii_lowercase)
        for second in ascii_lowercase:
            # Names and other languages pair letters as English does not, but keep their vowels.
            sayable = 0.08 if second in _VOWELS else 0.03 if first in _VOWELS else 0.008
            written = 0.7 * counts[first, second] / all_written + 0.3 * sayable
            odds[first, second] = math.log(struck[second] / all_struck / written)
    return odds


def _ease(first: str, second: str) -> float:
    """Fingers rest on the home row, and roll to the next key."""
    (row, column), (next_row, next_column) = _KEYS[first], _KEYS[second]
    beside = row == next_row and abs(column - next_column) == 1
    return (
        (4.0 if next_row == 1 else 1.0) * (3.0 if beside else 1.0) * (0.3 if first == second else 1)
    )
