"""Street addresses, postcodes and ZIP codes."""

import re
from collections.abc import Iterator

from mlcore.text.personal.detail import LIKELY, NEVER_IN_A_NAME, POSSIBLE, SURE, Detail, Post
from mlcore.text.words import word_set

_STREETS = word_set("street st road rd avenue ave lane ln boulevard blvd crescent terrace parkway")
# These are everyday words too, so they need capitals or a cue.
_OTHER_STREETS = word_set("""
    drive dr close way court ct place pl gardens grove square circle mews hill walk row trail
    highway hwy rise view green
""")
_ANY_STREET = _STREETS | _OTHER_STREETS
_NOT_A_STREET_NAME = NEVER_IN_A_NAME | word_set("""
    second seconds minute minutes min mins hour hours hr hrs day days week weeks month months year
    years yr yrs mile miles km block blocks lane way time times people pm am busy quiet dirt long
    wall supreme downing sesame jump memory
""")
_NUMBER_WORD = (
    "(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven"
    "|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)"
)
_UNIT = r"(?:flat|apt\.?|apartment|unit|suite) ?#?\d{1,4}[a-z]?"
_STREET = (
    r"(?P<name>(?:(?:[nsew]\.|st\.|\d{1,3}(?:st|nd|rd|th)|[a-z][a-z'-]{0,20}+) ){1,3}?)"
    rf"(?P<type>{'|'.join(sorted(_ANY_STREET))})\b(?!')"
    rf"(?: (?:{'|'.join(sorted(_STREETS))})\b)?(?:\.?,? {_UNIT}\b)?"
)
_NUMBERED = re.compile(
    rf"(?<![\w$\u00a3.:/-])(?:{_UNIT},? )?(?:(?P<digits>\d{{1,5}}[a-d]?),?"
    rf"|{_NUMBER_WORD}(?:[ -]{_NUMBER_WORD}){{0,3}}) (?=(?P<street>{_STREET}))"
)
_LIVES = (
    r"\b(?:(?:lives?|living|stay|staying|house is|house|flat is) (?:at|on|in)|address(?: is|:))"
)
_UNNUMBERED = re.compile(rf"{_LIVES} (?P<street>{_STREET})")
_HOME_CUE = re.compile(
    rf"(?:{_LIVES}|address's|come (?:over |round )?to|meet(?: me)? at|send it to|i'?m at|moved to)"
    r"[ \n](?:number |no\.? )?$"
)

_AREAS = word_set("""
    ab al b ba bb bd bh bl bn br bs bt ca cb cf ch cm co cr ct cv cw da dd de dg dh dl dn dt dy e ec
    eh en ex fk fy g gl gu gy ha hd hg hp hr hs hu hx ig im ip iv je ka kt kw ky l la ld le ll ln ls
    lu m me mk ml n ne ng nn np nr nw ol ox pa pe ph pl po pr rg rh rm s sa se sg sk sl sm sn so sp
    sr ss st sw sy ta td tf tn tq tr ts tw ub w wa wc wd wf wn wr ws wv yo ze
""")
_BRITISH = re.compile(
    r"(?<![\w/=#.-])(?P<area>[a-z]{1,2})\d[a-z\d]? ?(?P<inward>\d[abd-hjlnp-uw-z]{2})(?![\w/])"
)
_QUANTITY = re.compile(r"1st|2nd|3rd|\d(?:th|gb|tb|hr|yr|lb|ft|st|hz|hp|yo|ds|xl|wd)")
_STATES = (
    "a[klrz]|c[aot]|d[ce]|fl|ga|hi|i[adln]|k[sy]|la|m[adeinost]|n[cdehjmvy]|o[hkr]|pa|ri|s[cd]"
    "|t[nx]|ut|v[at]|w[aivy]"
)
_ZIP = r"\d{5}(?:-\d{4})?"
_AFTER_STATE = re.compile(rf"[a-z],? (?P<state>{_STATES}),? (?P<code>{_ZIP})(?![\w-]|[.,]\d)")
_NAMED_CODE = re.compile(
    r"\b(?:zip(?: ?code)?|post(?:al)? ?code)(?: is|'s)?[ :-]{1,3}"
    rf"(?P<code>{_ZIP}|\d(?: \d){{4}}|[a-z]\d[a-z] ?\d[a-z]\d|\d{{4}}"
    r"|(?:[a-z] ?){1,2}\d ?(?:[a-z\d] ?)?\d ?[a-z] ?[a-z]|[a-z]{1,2}\d[a-z\d]?"
    rf"|(?:(?:[a-z]{{1,2}}|{_NUMBER_WORD}|zero) ){{1,4}}(?:{_NUMBER_WORD}|zero|oh)"
    r"(?: [a-z] ?[a-z])?)\b"
)


def find_addresses(post: Post) -> Iterator[Detail]:
    if post.words.isdisjoint(_ANY_STREET):
        return
    for match in _NUMBERED.finditer(post.text):
        if not _is_street(match):
            continue
        span = match.start(), match.end("street")
        capitals = post.as_written((match.start("name"), match.end("type"))).istitle()
        if post.follows(_HOME_CUE, match.start()):
            yield post.detail("address", span, SURE)
        elif match["digits"] and (capitals or match["type"] in _STREETS):
            plain = capitals and match["type"] in _STREETS
            yield post.detail("address", span, LIKELY if plain else POSSIBLE)
    for match in _UNNUMBERED.finditer(post.text):
        capitals = post.as_written(match.span("street")).istitle()
        if _is_street(match) and (capitals or match["type"] in _STREETS):
            yield post.detail("address", match.span("street"), LIKELY)


def _is_street(match: re.Match[str]) -> bool:
    return _NOT_A_STREET_NAME.isdisjoint(match["name"].split())


def find_postcodes(post: Post) -> Iterator[Detail]:
    if not post.words.isdisjoint(("zip", "zipcode", "postcode", "code")):
        for match in _NAMED_CODE.finditer(post.text):
            yield post.detail("postcode", match.span("code"), SURE)
    if post.digits >= 2:
        for match in _BRITISH.finditer(post.text):
            # "b4 2nd period" has a postcode's shape.
            if (
                match["area"] in _AREAS
                and "00" not in match[0]
                and (
                    not _QUANTITY.fullmatch(match["inward"])
                    or (post.as_written(match.span()).isupper() and match["inward"][1:] != "gb")
                )
            ):
                yield post.detail("postcode", match.span(), LIKELY)
    if post.digits >= 5:
        for match in _AFTER_STATE.finditer(post.text):
            state = match["state"]
            capitals = post.as_written((match.start(), match.end("state")))
            if (capitals[0].islower() and capitals[-2:].isupper() and state != "id") or (
                "," in match[0] and state not in ("in", "or", "me", "hi", "ok", "oh", "id")
            ):
                yield post.detail("postcode", match.span("code"), LIKELY)
