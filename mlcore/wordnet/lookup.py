"""Looks lower-case words up in the table."""

import gzip
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

TABLE = Path(__file__).with_name("table.json.gz")

# WordNet's own rules of detachment.
_VERB_ENDINGS = (
    *(("s", ""), ("ies", "y"), ("es", "")),
    *(("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
)
_NOUN_ENDINGS = (("s", ""), ("ies", "y"), ("es", ""), ("men", "man"))


@dataclass(frozen=True)
class _Table:
    verbs: frozenset[str]
    nouns: frozenset[str]
    irregular: dict[str, str]
    synonyms: dict[str, str]


@cache
def _table() -> _Table:
    stored = json.loads(gzip.decompress(TABLE.read_bytes()))
    verbs, nouns = (frozenset(stored[part].split()) for part in ("verbs", "nouns"))
    return _Table(verbs, nouns, stored["irregular"], stored["synonyms"])


def lemma(word: str) -> str:
    """Its base form as a verb, or else as a noun, or else the word itself."""
    table = _table()
    if word in table.irregular:
        return table.irregular[word]
    if len(word) > 3 and not word.endswith("ss"):
        for known, endings in ((table.verbs, _VERB_ENDINGS), (table.nouns, _NOUN_ENDINGS)):
            for ending, base in endings:
                if word.endswith(ending) and (form := word.removesuffix(ending) + base) in known:
                    return form
    return word


def synonyms(word: str) -> list[str]:
    """In any of its senses, as in the forum paper."""
    known = _table().synonyms
    return (known.get(word) or known.get(lemma(word), "")).split()
