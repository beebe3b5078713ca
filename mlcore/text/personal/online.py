"""E-mail addresses, handles on other platforms, and links to profiles."""

import re
from collections.abc import Iterator

from mlcore.text.personal import helplines
from mlcore.text.personal.detail import LIKELY, NEVER_IN_A_NAME, POSSIBLE, SURE, Detail, Post
from mlcore.text.words import english, word_set

_PROVIDERS = word_set("gmail googlemail hotmail outlook yahoo icloud aol protonmail btinternet")
_DOT = r"(?: ?[(\[{]dot[)\]}] ?| dot | \. ?|\. (?=(?:com|co ?\. ?uk|uk)\b)|\.)"
_ENDING = "com|org|net|edu|gov|uk|us|ca|au|nz|ie|co|io|me|info"
_SPELLED_PROVIDER = "|".join(" ?".join(provider) for provider in sorted(_PROVIDERS))
_EMAIL = re.compile(
    r"(?<![\w.+-])[a-z0-9][\w.+'-]{0,63}+@(?P<domain>(?:[a-z0-9-]{1,63}+\.){1,5}[a-z]{2,24}\b)"
)
_SPELLED_EMAIL = re.compile(
    r"(?<![\w.+'-])(?P<name>(?:\w ){2,30}\w|\w[\w.+-]{0,63}+(?: (?:dot|underscore) \w{1,30}+){0,3}"
    r"(?: \d{1,4})?)(?P<at> ?[(\[{](?:at|@)[)\]}] ?| ?@ ?| at )"
    rf"(?P<domain>(?:[a-z0-9-]{{1,63}}+{_DOT}){{1,3}}(?:{_ENDING})\b"
    rf"|(?:{_SPELLED_PROVIDER})\b(?:(?:{_DOT}| )c ?o ?m\b)?)"
)
_EMAIL_CUE = re.compile(r"\b(?:e-?mail|mail me|address|write to|contact|reach me)\b[^.!?\n]*$")

_PLATFORMS = word_set("""
    snap snapchat sc insta instagram ig discord tiktok kik telegram whatsapp twitter skype roblox
    xbox psn gamertag steam facebook fb wickr yubo wizz fortnite twitch tumblr wechat venmo cashapp
""")
_PLATFORM = rf"(?:snap chat|tik tok|sn[4@]p|[1!]nsta|\U0001f47b|{'|'.join(sorted(_PLATFORMS))})"
_HANDLE = r"(?P<handle>(?:\w ){3,30}\w\b|@?\w(?:[\w.-]{0,30}\w)?(?:#\d{4})?+)(?![\w@/]|'\w|[.-]\w)"
_AFTER_PLATFORM = re.compile(
    rf"(?<![\w./]){_PLATFORM}(?![\w/])(?P<link>(?: (?:me|user ?name|user|name|handle|tag|id|acc"
    r"|account)\b)?+(?:'s|,? (?:is|it'?s|i'?m|at|as|under)\b)?[ \n]{0,2}(?:[:=,>-]{1,2}|@ )?"
    rf"[ \n]{{0,2}})[\"'(]?(?={_HANDLE})"
)
_BEFORE_PLATFORM = re.compile(rf"(?<![\w@./'-]){_HANDLE}[\"']? (?:on|is my) {_PLATFORM}\b")
_ADD_ME = re.compile(rf"\b(?:add|dm|follow|message|msg) me(?: at| on|[:,]| -)? {_HANDLE}")
_MINE = re.compile(
    rf"\b(?:mine(?:'?s| is)|my (?:user ?name|user|handle|tag|@)(?: is|:)?) {_HANDLE}"
)
_INVITATION = re.compile(
    r"\b(?:(?:add|dm|pm|follow|message|msg|find|text|hit|contact|reach) (?:me|us|him|her)(?: up)?"
    r"|hmu|(?:talk|chat)(?: to me| with me)?|i'?m) (?:on|at|in|via) (?:my )?$"
    r"|\b(?:add|follow|dm) (?:my|me) $"
)
_OWNER = re.compile(r"\b(?:my|his|her|their) (?:new |private |priv )?$")
_SELF = re.compile(r"\b(?:i'?m|i am|it'?s|me|add|follow) [\"']?$")
_MARKED = re.compile(r"^@|_|#|[a-z]\d|\d[a-z]{3}|[a-z]\.[a-z]|^\w \w ")
_NOT_A_HANDLE = re.compile(
    r"^[\d.-]+(?:st|nd|rd|th|s|ers|k|x|[ap]m|mins?|hrs?|days?)?$|\.(?:com|org|net|gg|uk)$"
    r"|^(?:ps\d|any1|some1|every1|no1|2day|2moro|2nite|gr8|l8r|\w\d|\w(?:\.\w)+)$"
)
_ORDINARY_ENDING = ("ing", "ed", "ly", "able", "less")

_PROFILE = re.compile(
    r"(?<![\w.-])(?:https?://)?(?:www\.|m\.)?(?:"
    r"(?:instagram|facebook|fb|twitter|x)\.com/(?!(?:p|reels?|watch|share|explore|search|hashtag"
    r"|photos?|events|pages|help|i)\b)(?:profile\.php\?id=)?|snapchat\.com/(?:add/|t/|@)"
    r"|(?:tiktok\.com|youtube\.com|threads\.net)/@|discord(?:\.gg|(?:app)?\.com/(?:invite|users))/"
    r"|(?:t\.me|wa\.me|kik\.me|twitch\.tv|linktr\.ee|vsco\.co|ngl\.link|chat\.whatsapp\.com)/"
    r"|steamcommunity\.com/(?:id|profiles)/|roblox\.com/users/|linkedin\.com/in/"
    r")(?P<name>[\w+](?:[\w.-]{0,60}\w)?+)(?:/profile)?+(?!/\w)"
)
_HELPLINE_NAMES = frozenset(domain.partition(".")[0] for domain in helplines.DOMAINS)


def find_emails(post: Post) -> Iterator[Detail]:
    if "@" in post.text:
        for match in _EMAIL.finditer(post.text):
            if not helplines.is_helpline_domain(match["domain"]):
                yield post.detail("email", match.span(), SURE)
    elif "at" not in post.words or (
        post.words.isdisjoint(_PROVIDERS) and post.words.isdisjoint(("dot", "com", "uk", "org"))
    ):
        return
    for match in _SPELLED_EMAIL.finditer(post.text):
        domain = re.sub(_DOT, ".", match["domain"]).replace(" ", "")
        if not helplines.is_helpline_domain(domain) and _is_email(post, match, domain):
            yield post.detail("email", match.span(), LIKELY)


def _is_email(post: Post, match: re.Match[str], domain: str) -> bool:
    """Tells "sam at example dot com" from "look at example.com"."""
    name, at = match["name"], match["at"]
    if at not in (" at ", " @ ", " @"):
        return at != "@" or not _EMAIL.match(post.text, match.start())
    if name in NEVER_IN_A_NAME:
        return False
    unusual = name not in english()
    cued = post.follows(_EMAIL_CUE, match.start())
    if domain.partition(".")[0] in _PROVIDERS:
        return unusual or cued or ("." in domain and name not in ("account", "work", "look"))
    spelled = domain != match["domain"]
    return (spelled and (cued or unusual or at == " @ ")) or (cued and unusual)


def find_profiles(post: Post) -> Iterator[Detail]:
    if "/" in post.text:
        for match in _PROFILE.finditer(post.text):
            if match["name"] not in _HELPLINE_NAMES:
                yield post.detail("profile", match.span(), LIKELY)


def find_handles(post: Post) -> Iterator[Detail]:
    for match, confidence in _handles(post):
        handle = match["handle"]
        if (
            confidence
            and len(handle) > 2
            and not _NOT_A_HANDLE.search(handle)
            and handle.lstrip("@") not in _HELPLINE_NAMES | _PLATFORMS
        ):
            yield post.detail("handle", match.span("handle"), confidence)


def _handles(post: Post) -> Iterator[tuple[re.Match[str], float]]:
    text = post.text
    if "add me" in text or "follow me" in text:
        for match in _ADD_ME.finditer(text):
            yield match, LIKELY if _MARKED.search(match["handle"]) else 0.0
    if (
        post.words.isdisjoint(_PLATFORMS)
        and post.words.isdisjoint(("tok", "sn", "nsta"))
        and "\U0001f47b" not in text
    ):
        return
    for match in _AFTER_PLATFORM.finditer(text):
        yield match, _grade(post, match)
    for match in _MINE.finditer(text):
        yield match, LIKELY if _MARKED.search(match["handle"]) else 0.0
    for match in _BEFORE_PLATFORM.finditer(text):
        handle = match["handle"]
        own = " is my " in match[0] or post.follows(_SELF, match.start())
        if _MARKED.search(handle):
            yield match, SURE if own else POSSIBLE
        elif own and _is_unusual(handle):
            yield match, LIKELY


def _grade(post: Post, match: re.Match[str]) -> float:
    """How surely the word after a platform's name is a handle, as "my snap is broken" has none."""
    handle, link = match["handle"], match["link"].strip()
    invited = post.follows(_INVITATION, match.start())
    owned = post.follows(_OWNER, match.start())
    labelled = link.endswith((":", "=", "@"))
    if _MARKED.search(handle):
        return SURE if invited or owned or labelled else POSSIBLE if link != "," else 0.0
    if _is_unusual(handle) and (invited or labelled or (owned and link not in ("", ","))):
        return LIKELY
    return 0.0


def _is_unusual(word: str) -> bool:
    parts = word.split("-")
    return not english().issuperset(parts) and not (
        word.endswith(_ORDINARY_ENDING) and len(word) < 13
    )
