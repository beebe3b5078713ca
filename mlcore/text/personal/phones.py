"""Phone numbers, in digits or words, however they are spaced."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mlcore.text.personal import helplines
from mlcore.text.personal.detail import LIKELY, POSSIBLE, SURE, Detail, Post

_DIGIT_WORDS = "zero one two three four five six seven eight nine"
_SPOKEN = {
    **{word: str(digit) for digit, word in enumerate(_DIGIT_WORDS.split())},
    **dict.fromkeys(("oh", "o", "nought"), "0"),
    "hundred": "00",
}
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_WORD = "|".join(sorted(_SPOKEN, key=len, reverse=True))
_DIGITS = rf"(?:(double|triple|treble) ?)?({_WORD}|[0-9])"
_DIGIT = re.compile(_DIGITS)
_GROUP = re.compile(rf"(?:{_DIGITS})+")
_RUN = re.compile(
    rf"(?<![a-z0-9])(?:(?:\+|plus ) ?)?\(?{_DIGITS}(?:[ \n.,()_*/-]{{0,3}}{_DIGITS})+"
)
_CUE = re.compile(
    r"\b(?:(?:my|his|her|their|phone|cell|mobile|home) (?:number|num|no\b|#|digits)"
    r"|(?:my|his|her) (?:phone|cell|mobile)(?: is|'s|:)|(?:call|text|txt|ring|phone|reach|message)"
    r" (?:me|him|her|us)|whats ?app|hmu|(?:tel|phone|mobile|cell|fax) ?:)\D{0,20}$"
)
_OTHER_NUMBER = re.compile(
    r"(?:[$\u00a3\u20ac=]|\S/|[a-z0-9][_-]|\b(?:order|ref|reference|isbn|id|code|score|tracking"
    r"|account|serial|ticket|nhs)\b(?: number| no\.?)?(?: is| was| of)?[ :#]*)$"
)
_BRITISH = re.compile(r"(?:0|440?)(?:[127]\d{9}|1\d{8})")
_AMERICAN = re.compile(r"1?[2-9][0-8]\d[2-9]\d{6}")
_PROMISING = re.compile(rf"{_BRITISH.pattern}|1?[1-9]\d{{9}}|00[1-9]\d{{9,}}")
_AMERICAN_LAYOUT = re.compile(r"\(?\d{3}(?:\) ?|-)\d{3}-\d{4}")
_AMERICAN_GROUPS = {(3, 3, 4), (1, 3, 3, 4), (3, 7), (6, 4), (1, 10)}
_DATES = {(2, 2, 4), (4, 2, 2), (1, 2, 4), (2, 1, 4)}
_COUNTING = "01234567890 9876543210"


class _Group(NamedTuple):
    digits: str
    start: int
    end: int


def find_phones(post: Post) -> Iterator[Detail]:
    spoken = len(post.words.intersection(_SPOKEN))
    # Number words may be run together, and a British mobile number has a seven.
    if post.digits + 2 * spoken < 6 and "seven" not in post.text:
        return
    for run in _RUN.finditer(post.text):
        if len(run[0]) >= 7:
            yield from _in_run(post, run)


def _in_run(post: Post, run: re.Match[str]) -> Iterator[Detail]:
    """A run of digits may hold an age or a date beside the number, or several numbers."""
    text = post.text
    groups = [
        _Group("".join(_spell(*digit) for digit in _DIGIT.findall(group[0])), *group.span())
        for group in _GROUP.finditer(text, *run.span())
    ]
    if text[run.end() : run.end() + 1].isalpha() and text[run.end() - 1].isalpha():
        # The start of the next word, such as "ok" or "online", was taken for a digit.
        last = groups.pop()
        if whole := re.match("[0-9]+", text[last.start : last.end]):
            groups.append(_Group(whole[0], last.start, last.start + whole.end()))
    if post.follows(_OTHER_NUMBER, run.start()):
        return
    cued = post.follows(_CUE, run.start())
    first = 0
    while first < len(groups):
        start = run.start() if first == 0 else groups[first].start
        taken, confidence = _number_at(
            text, groups[first : first + 15], start, cued=cued and first == 0
        )
        digits = "".join(group.digits for group in groups[first : first + taken])
        # Naming a helpline must not be a way to slip a mobile number past.
        if confidence and not (
            helplines.is_helpline_number(digits)
            or (post.follows(helplines.NAMED, start) and not digits.startswith(("07", "447")))
        ):
            end = groups[first + taken - 1].end
            start -= text[start - 1 : start] == "(" and ")" in text[start:end]
            start += text[start] == "(" and ")" not in text[start:end]
            yield post.detail("phone", (start, end), SURE if cued else confidence)
        first += taken


def _spell(repeat: str, digit: str) -> str:
    return _SPOKEN.get(digit, digit) * _REPEATS.get(repeat, 1)


def _number_at(text: str, groups: list[_Group], start: int, *, cued: bool) -> tuple[int, float]:
    """How many of these groups make a number, and how surely. Else one group, and zero."""
    if text[start - 1 : start] in (".", ",") and text[max(start - 2, 0) : start - 1].isdigit():
        return 1, 0.0
    international = text.startswith(("+", "plus"), start)
    opening = groups[0].digits
    is_small_number = len(opening) < 3 and opening[0] != "0" and opening not in ("1", "44")
    if is_small_number and text[start].isdigit() and not cued:
        return 1, 0.0  # A list of scores would pass for an American number.
    best = (0.0, 1)
    digits = ""
    for count, group in enumerate(groups, 1):
        digits += group.digits
        if len(digits) > 15:
            break
        if len(digits) >= 7 and (cued or international or _PROMISING.fullmatch(digits)):
            sizes = tuple(len(group.digits) for group in groups[:count])
            written = text[start : group.end]
            confidence = _grade(digits, sizes, written, international=international, cued=cued)
            if confidence:
                best = max(best, (confidence, count))
    return best[1], best[0]


def _grade(
    digits: str, sizes: tuple[int, ...], written: str, *, international: bool, cued: bool
) -> float:
    if international and (confidence := _grade_international(digits)):
        return confidence
    if written.startswith("00") and _grade_international(digits[2:]) == SURE:
        return SURE
    is_date = sizes[:3] in _DATES and written[sizes[0]] in "./-"
    if is_date or digits in _COUNTING or re.search(r"\d,\d{3},", written):
        return 0.0
    is_list = ("," in written or "\n" in written or "/" in written) and written[0].isdigit()
    if _BRITISH.fullmatch(digits) and (cued or not is_list):
        if digits.startswith(("07", "447")):
            return SURE
        if cued or sizes[0] > 2 or written[0].isalpha():
            return LIKELY
    if _AMERICAN.fullmatch(digits):
        if cued or (sizes in _AMERICAN_GROUPS and not is_list):
            return SURE
        if sizes in ((10,), (11,)) or (written[0].isalpha() and len(set(digits)) > 2):
            return POSSIBLE
    if _AMERICAN_LAYOUT.fullmatch(written):
        return LIKELY
    return POSSIBLE if cued and len(digits) <= 12 else 0.0


def _grade_international(digits: str) -> float:
    import phonenumbers  # Slow to import, and few posts get this far.

    try:
        number = phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return 0.0
    length = phonenumbers.is_possible_number_with_reason(number)
    if length != phonenumbers.ValidationResult.IS_POSSIBLE:
        return 0.0
    return SURE if phonenumbers.is_valid_number(number) else LIKELY
