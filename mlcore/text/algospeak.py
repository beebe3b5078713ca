"""Code words that get past other sites' filters, and common slips, with what they stand for."""

import re

from mlcore.text.offsets import Folded
from mlcore.text.words import ascii_words

_MEANINGS = {
    "kms": "kill myself",
    "kmsing": "killing myself",
    "kys": "kill yourself",
    "ctb": "kill myself",
    "killmyself": "kill myself",
    **dict.fromkeys(("myslef", "mysefl", "mysef", "myselff", "meself"), "myself"),
    **dict.fromkeys(("suicde", "sucide", "suiside", "suicied", "suacide"), "suicide"),
    **dict.fromkeys(("suicdal", "sucidal", "suisidal", "suicidle"), "suicidal"),
    "killyourself": "kill yourself",
    "unalive": "kill",
    "unalives": "kills",
    "unalived": "killed",
    "unaliving": "killing",
    "sewerslide": "suicide",
    "sewer slide": "suicide",
    "sewercide": "suicide",
    "sewerside": "suicide",
    "sewerslidal": "suicidal",
    "sewer slidal": "suicidal",
    "sewercidal": "suicidal",
    "self delete": "kill myself",
    "self deletion": "suicide",
    "selfharm": "self harm",
    "selfharmed": "self harmed",
    "selfharming": "self harming",
    "s/h": "self harm",
    "sh": "self harm",
    "sh'd": "self harmed",
    "sh'ed": "self harmed",
    "sh'ing": "self harming",
    "shing": "self harming",
    "od": "overdose",
    "od'd": "overdosed",
    "od'ed": "overdosed",
    "oded": "overdosed",
    "od'ing": "overdosing",
    "oding": "overdosing",
    "s/a": "sexual assault",
    "sa'd": "sexually assaulted",
    "sa'ed": "sexually assaulted",
    "graped": "raped",
    "seggs": "sex",
    "seggsual": "sexual",
    "seggsually": "sexually",
    "noodz": "nudes",
}
_SPELLINGS = {
    **_MEANINGS,
    **{code.replace(" ", "-"): plain for code, plain in _MEANINGS.items()},
    **{code.replace("un", "un-"): plain for code, plain in _MEANINGS.items()},
}
_CODE = re.compile(
    r"(?<![\w'*])(?:"
    + "|".join(map(re.escape, sorted(_SPELLINGS, key=len, reverse=True)))
    + r")(?![\w'])"
)
_CUES = frozenset(ascii_words(code)[0] for code in _SPELLINGS) - {"s"}

_DISTANCE = re.compile(
    r"(?:\d|\b(?:few|many|several|of|in|two|three|four|five|six|ten|twenty|hundred|thousand)) ?$"
)
_TWO_FOR_TO = re.compile(r"\b(?:want|going|about|need|ready|trying|tried|have|how) 2 $")
_STATE = re.compile(r"\b(?:be|being|was|were|am|is|i'?m|feel|off) $")
_OBJECT = re.compile(r" (?:(?:my|your|ur|him|her|them) ?sel|(?:me|you|u|him|her|them|my)\b)")
_PART_OF_A_WORD = re.compile(r"[*#_-]|[.!]\w")


def translate_algospeak(folded: Folded) -> Folded:
    if "s/" in folded.text or not _CUES.isdisjoint(ascii_words(folded.text)):
        return folded.rewrite(_CODE, _meaning)
    return folded


def _meaning(match: re.Match[str]) -> str:
    code, text = match[0], match.string
    before = text[max(match.start() - 16, 0) : match.start()]
    if code == "kms" and _DISTANCE.search(before) and not _TWO_FOR_TO.search(before):
        return code
    if code in ("sh", "od") and (
        _PART_OF_A_WORD.match(text, match.end()) or (before[-1:] in "./-" and before)
    ):
        return code
    if code in ("unalive", "un-alive") and not _OBJECT.match(text, match.end()):
        return "dead" if _STATE.search(before) else "die"
    return _SPELLINGS[code]
