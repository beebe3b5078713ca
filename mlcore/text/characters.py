"""Plain forms of single characters: entities, accents, invisible ones, look-alikes and emoji."""

import html
import re
import unicodedata
from functools import lru_cache

from mlcore.text.offsets import Folded

_ENTITY = re.compile(r"&(?:amp;){0,3}(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_UNUSUAL = re.compile(r"[^\t\n\r -~]")
_ORDINARY_BYTES = b"\t\n\r" + bytes(range(0x20, 0x7F))
_EMOJI = "\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_EMOJI_RUN = re.compile(f"[{_EMOJI}]+")
_LATIN_NAME = re.compile(
    r"(?:LATIN (?:CAPITAL |SMALL )?LETTER|REGIONAL INDICATOR SYMBOL LETTER)"
    r" (?:SMALL CAPITAL |DOTLESS |SCRIPT )?([A-Z])(?: WITH .*)?$"
)
_PLAIN = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u02b9\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
    **dict.fromkeys("\x0b\x0c\x85\u2028\u2029", "\n"),
    # Blanks that Unicode files under letters or symbols.
    **dict.fromkeys("\u115f\u1160\u3164\uffa0\u2800", " "),
    # Skin tones.
    **dict.fromkeys(map(chr, range(0x1F3FB, 0x1F400)), ""),
    "\u00df": "ss",
    "\u0251": "a",
    "\ufdfa": "\ufdfa",  # One sign, whose compatibility form is 18 letters long.
    "\u2122": "\u2122",  # Its compatibility form would glue "TM" to a word.
}
_INVISIBLE = frozenset({"Mn", "Me", "Cf", "Cc", "Cs"})

# Cyrillic, Greek and Armenian letters, under the Latin letter that each passes for.
_LOOK_ALIKES = {
    "a": "\u0430\u0410\u03b1\u0391",
    "b": "\u0412\u0432\u044c\u042c\u0392\u03b2",
    "c": "\u0441\u0421\u03c2",
    "d": "\u0501\u0500",
    "e": "\u0435\u0415\u0454\u0404\u03b5\u0395",
    "g": "\u0581\u050c",
    "h": "\u04bb\u04ba\u041d\u043d\u0397\u0570",
    "i": "\u0456\u0406\u03b9\u0399\u04c0",
    "j": "\u0458\u0408\u03f3",
    "k": "\u043a\u041a\u03ba\u039a",
    "l": "\u04cf",
    "m": "\u043c\u041c\u039c",
    "n": "\u043f\u0438\u03b7\u039d\u0578",
    "o": "\u043e\u041e\u03bf\u039f\u03c3\u0585",
    "p": "\u0440\u0420\u03c1\u03a1",
    "q": "\u051b",
    "r": "\u0433\u044f\u042f",
    "s": "\u0455\u0405",
    "t": "\u0442\u0422\u03c4\u03a4",
    "u": "\u03c5\u03bc\u057d",
    "v": "\u03bd\u0475",
    "w": "\u051d\u051c\u0461\u03c9\u0448",
    "x": "\u0445\u0425\u03c7\u03a7",
    "y": "\u0443\u0423\u04af\u04ae\u03b3\u03a5",
    "z": "\u0396",
}
_TO_LATIN = {ord(alike): latin for latin, alikes in _LOOK_ALIKES.items() for alike in alikes}
_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile(r"[A-Za-z]")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u058f]")

# Unicode names that would mislead a reader of English.
_EMOJI_NAMES = {"\U0001f52a": "knife", "\u2764": "red heart", "\U0001f346": "eggplant"}


def plain_characters(text: str) -> Folded:
    """The text in lower case and plain characters. Words and emoji stay as they were written."""
    folded = Folded(text)
    if "&" in text:
        folded = folded.rewrite(_ENTITY, _unescape)
    if not folded.text.isascii() or folded.text.encode().translate(None, _ORDINARY_BYTES):
        folded = folded.rewrite(_UNUSUAL, lambda match: _plain(match[0]))
        if _OTHER_SCRIPT.search(folded.text):
            folded = _replace_look_alikes(folded)
    # The one letter whose lower case is longer, the dotted capital I, has lost its dot by now.
    return Folded(folded.text.lower(), folded.passes)


def name_emoji(folded: Folded) -> Folded:
    """Emoji as words. One that repeats within a run is named once."""
    return folded if folded.text.isascii() else folded.rewrite(_EMOJI_RUN, _names)


def _unescape(match: re.Match[str]) -> str:
    """Forums often escape a text twice, as in "&amp;gt;"."""
    return html.unescape("&" + match[0][1:].replace("amp;", "", match[0].count(";") - 1))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    return "".join(map(_plain_part, unicodedata.normalize("NFKD", character)))


def _plain_part(character: str) -> str:
    if unicodedata.category(character) in _INVISIBLE:
        return ""
    if latin := _LATIN_NAME.search(unicodedata.name(character, "")):
        return latin[1]
    return _PLAIN.get(character, character)


def _replace_look_alikes(folded: Folded) -> Folded:
    # A word made only of look-alikes may be real Russian or Greek. It is a disguise where the
    # text has Latin letters too, and no letter that could only belong to the other script.
    disguised = _LATIN.search(folded.text) and not _OTHER_SCRIPT.search(
        folded.text.translate(_TO_LATIN)
    )

    def latin(match: re.Match[str]) -> str:
        word = match[0]
        return word.translate(_TO_LATIN) if disguised or _LATIN.search(word) else word

    return folded.rewrite(_WORD, latin)


def _names(match: re.Match[str]) -> str:
    names = " ".join(
        _EMOJI_NAMES.get(emoji) or unicodedata.name(emoji, "emoji").lower()
        for emoji in dict.fromkeys(match[0])
    )
    before = match.string[max(match.start() - 1, 0) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    return (" " if before.strip() else "") + names + (" " if after.isalnum() else "")
