"""A post's words, as the forum paper prepares them.

nltk's stop list and WordNet reader need a download, so scikit-learn's stop list and our own table
of WordNet stand in.
"""

from collections.abc import Callable
from functools import cache

from mlcore.text.folding import fold


def words(text: str) -> list[str]:
    """In lower case, and without punctuation."""
    return _tokenizer()(fold(text).text)


def content_words(text: str) -> list[str]:
    stops = stop_words()
    return [word for word in words(text) if word not in stops]


@cache
def stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)


@cache
def _tokenizer() -> Callable[[str], list[str]]:
    from nltk.tokenize import RegexpTokenizer

    tokenize: Callable[[str], list[str]] = RegexpTokenizer(r"\w+(?:'\w+)?").tokenize
    return tokenize
