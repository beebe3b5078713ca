"""Schools that are named, as against "my high school"."""

import re
from collections.abc import Iterator

from mlcore.text.personal.detail import LIKELY, NEVER_IN_A_NAME, POSSIBLE, SURE, Detail, Post
from mlcore.text.words import english, word_set

_CUES = word_set("""
    school highschool academy college high grammar comprehensive elementary primary secondary prep
    sixth
""")
_SCHOOL = re.compile(
    r"\b(?:(?P<full>(?:(?:junior |senior )?high|middle|secondary|primary|elementary|grammar|junior"
    r"|comprehensive|community|prep) ?school|sixth form(?: college)?|junior high)"
    r"|(?:community )?college|school|academy|high|grammar|comprehensive|elementary|primary"
    r"|secondary|prep)\b(?: for (?:girls|boys)\b)?"
)
_NAME_WORD = re.compile(r"(?<![\w'.-])(?:st\.|[a-z][a-z'-]*) $")
_ATTENDS = re.compile(
    r"\b(?:(?:go|goes|going|went|moved|moving|transferred) (?:to|2)|attends?|attending"
    r"|(?:i'?m|i am|student|pupil|teacher|year \d+|grade|freshman|sophomore|junior|senior|study"
    r"|anyone|anyone else|anyone here|meet me) (?:at|from|outside)"
    r"|school(?: is|'s|,|:)(?: called)?)"
    r" (?:the )?$"
)
_CALLED = re.compile(
    r"\b(?:my|our) (?:\w+ )?(?:school|college)(?: is|'s)? (?:called|named) "
    r"(?P<name>(?:st\.? )?[a-z][a-z'-]{2,20})"
)
_KINDS_OF_SCHOOL = NEVER_IN_A_NAME | word_set("""
    go goes going went attend attends attending called named outside 2 anyone
    public private state catholic christian religious boarding summer sunday night online home old
    new local normal regular real big small good bad grad law med medical art music film
    drama business nursing trade culinary dental vet nursery pre charter special alternative
    boys girls community junior senior middle high primary secondary elementary military police
    american british english french driving virtual cyber technical vocational beauty early late
    khan umbrella hero electoral hogwarts dear post traditional repeat finish start
    leave quit skip fail graduate grade national i'm i've it's
    monday tuesday wednesday thursday friday saturday today tomorrow yesterday
""")
_NAME_ENDINGS = word_set("""
    park hill hills valley lake view wood woods green road lane street north south east west
    central heath manor grove ridge creek river county
""")
_TITLES = ("st", "st.", "saint")


def find_schools(post: Post) -> Iterator[Detail]:
    if post.words.isdisjoint(_CUES):
        return
    for match in _SCHOOL.finditer(post.text):
        if detail := _named(post, match):
            yield detail
    if "called" in post.words or "named" in post.words:
        for match in _CALLED.finditer(post.text):
            if match["name"] not in english() or post.as_written(match.span("name")).istitle():
                yield post.detail("school", match.span("name"), LIKELY)


def _named(post: Post, school: re.Match[str]) -> Detail | None:
    """Reads back from "High School" over the words that could be its name."""
    start = school.start()
    words: list[tuple[str, int]] = []
    while len(words) < 4 and (word := _NAME_WORD.search(post.text, max(start - 25, 0), start)):
        name = word[0].strip()
        # "Catholic" and the like name no school, but may stand inside a name.
        if name in _KINDS_OF_SCHOOL and (words or name not in ("catholic", "girls", "boys")):
            break
        start = word.start()
        words.append((name, start))
    names = [name for name, _ in words]
    if _KINDS_OF_SCHOOL.issuperset(names):
        return None
    capitals = start
    for _, position in reversed(words):
        capitals = position
        if post.as_written((position, position + 2))[:1].isupper():
            break
    else:
        capitals = school.start()
    written = post.as_written((capitals, school.end()))
    titled = (
        capitals < school.start()
        and not written.isupper()
        and all(part[0].isupper() for part in post.as_written((capitals, school.start())).split())
    )
    # A rare word before a bare "school" is more often a trade than a name.
    distinctive = any(
        name in _TITLES or name in _NAME_ENDINGS or (school[0] != "school" and not _is_common(name))
        for name in names
    )
    if post.follows(_ATTENDS, start) and (school["full"] or titled or distinctive):
        return post.detail("school", (start, school.end()), SURE)
    is_school = school["full"] or school[0] in ("academy", "elementary", "comprehensive")
    for name, position in words:
        if name in _TITLES and position != words[0][1]:
            return post.detail("school", (position, school.end()), LIKELY)
    if is_school and titled and post.as_written(school.span())[0].isupper():
        return post.detail("school", (capitals, school.end()), POSSIBLE)
    return None


def _is_common(word: str) -> bool:
    return english().issuperset(re.split("['-]", word))
