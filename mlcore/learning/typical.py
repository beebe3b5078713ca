"""The words most typical of a reason. They come from live posts each time, and are never stored."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from mlcore.classifiers.words import content_words
from mlcore.wordnet.lookup import lemma

FEWEST_POSTS = 3
"""A word in fewer posts may be somebody's name."""


def typical_words(texts: Sequence[str], positive: Iterable[bool], most: int = 12) -> list[str]:
    """By how many standard errors a lemma's odds are higher in the reason's posts."""
    counts: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
    sizes = [0, 0]
    for text, label in dict.fromkeys(zip(texts, map(bool, positive), strict=True)):
        counts[label].update({lemma(w) for w in content_words(text) if w.isalpha() and len(w) > 1})
        sizes[label] += 1

    def lead(word: str) -> float:
        odds = [(counts[k][word] + 0.5, sizes[k] - counts[k][word] + 0.5) for k in (0, 1)]
        change = math.log(odds[1][0] / odds[1][1]) - math.log(odds[0][0] / odds[0][1])
        return change / math.sqrt(sum(1 / count for pair in odds for count in pair))

    leads = {word: lead(word) for word, posts in counts[1].items() if posts >= FEWEST_POSTS}
    return sorted((w for w in leads if leads[w] > 1), key=lambda w: (-leads[w], w))[:most]
