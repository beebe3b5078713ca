"""The four operations, on a post's words. None drops, replaces, moves or adds a negation."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random

Synonyms = Callable[[str], Sequence[str]]
"""Of a lower-case word."""
Operation = Callable[[list[str], float, Synonyms, Random], list[str]]

_NEGATION = re.compile(
    r"""
    n['’‘`´]t\b | (?<![a-z]) (?:
        no | not | nt | non | nor | nope | nah | never | nvr | none | nobody | no-?one | nothing
        | nothin | nowhere | neither | cannot | without | hardly | barely | scarcely | dunno | idk
        | (?:ai|are|ca|could|did|do|does|had|has|have|is|must|need|sha|should|was|were|wo|would)nt
    ) (?![a-z])
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PUNCTUATION = "\"'“”‘’()[]*.,;:!?…"


@lru_cache(maxsize=100_000)
def is_negation(word: str) -> bool:
    return bool(_NEGATION.search(word))


def replace(words: list[str], alpha: float, synonyms: Synonyms, chance: Random) -> list[str]:
    changed = list(words)
    for place, synonym in _draw_synonyms(words, alpha, synonyms, chance):
        changed[place] = words[place].replace(words[place].strip(_PUNCTUATION), synonym, 1)
    return changed


def insert(words: list[str], alpha: float, synonyms: Synonyms, chance: Random) -> list[str]:
    changed = list(words)
    for _, synonym in _draw_synonyms(words, alpha, synonyms, chance):
        changed.insert(chance.randint(0, len(changed)), synonym)
    return changed


def swap(words: list[str], alpha: float, synonyms: Synonyms, chance: Random) -> list[str]:
    changed, free = list(words), _free_places(words)
    for _ in range(_how_many(words, alpha) if len(free) > 1 else 0):
        one, other = chance.sample(free, 2)
        changed[one], changed[other] = changed[other], changed[one]
    return changed


def delete(words: list[str], alpha: float, synonyms: Synonyms, chance: Random) -> list[str]:
    free = _free_places(words)
    gone = set(chance.sample(free, min(_how_many(words, alpha), max(len(free) - 1, 0))))
    return [word for place, word in enumerate(words) if place not in gone]


BY_NAME: dict[str, Operation] = {each.__name__: each for each in (replace, insert, swap, delete)}


def _how_many(words: list[str], alpha: float) -> int:
    return max(1, round(alpha * len(words)))


def _free_places(words: list[str]) -> list[int]:
    return [place for place, word in enumerate(words) if not is_negation(word)]


def _draw_synonyms(
    words: list[str], alpha: float, synonyms: Synonyms, chance: Random
) -> list[tuple[int, str]]:
    offers = [
        (place, offered)
        for place in _free_places(words)
        if (offered := synonyms(words[place].strip(_PUNCTUATION).lower()))
    ]
    drawn = chance.sample(offers, min(_how_many(words, alpha), len(offers)))
    return [(place, chance.choice(offered)) for place, offered in drawn]
