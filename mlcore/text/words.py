"""A quick look at a text's words, so that a rule can skip the posts that cannot match it."""

from functools import cache
from pathlib import Path
from string import ascii_letters

ENGLISH_FILE = Path(__file__).with_name("english.txt")

_LOWER_OR_SPACE = bytes(
    ord(chr(code).lower() if chr(code) in ascii_letters else " ") for code in range(256)
)


def ascii_words(text: str) -> list[str]:
    """Every run of ASCII letters, in lower case. Several times faster than a pattern."""
    return text.encode("ascii", "replace").translate(_LOWER_OR_SPACE).decode().split()


@cache
def english() -> frozenset[str]:
    """Words that are common in English forums, with their slang and usual misspellings."""
    return frozenset(ENGLISH_FILE.read_text("ascii").split())


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
