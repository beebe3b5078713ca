"""Whether a text holds another language, which the model cannot read.

A list of common words clears most English. CLD2 judges only the stretches that the list does not
know, since on a few words alone it takes slang for Swedish.
"""

import re
import unicodedata
from collections import Counter

import pycld2

from mlcore.text.characters import plain_characters
from mlcore.text.disguises import undisguise
from mlcore.text.mash import mash_odds
from mlcore.text.unclear import is_filler
from mlcore.text.words import ascii_words, english, word_set

_OTHER_SCRIPT = re.compile(
    "[\u0370-\u1cff\u1f00-\u1fff\u2c80-\u2dff\u3041-\ud7ff\U00010000-\U0001cfff"
    "\U0001e000-\U0001efff\U00020000-\U0003ffff]+"
)
_FACE = re.compile("[\u30ce\u30fd]?\u5f61|\u0ca0.\u0ca0")
_DENSE_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA")
_NOT_PROSE = re.compile(r"(?:https?://|www\.)\S+|(?<!\w)(?:[@#]|/?[ru]/)\w+")
# A sentence, or a dozen words of one that runs on.
_STRETCH = re.compile(r"[^\s.!?:;()\"]++(?:[ \t]++[^\s.!?:;()\"]++){0,11}")
_WORD = re.compile(r"(?<![\w])[^\W\d_]++(?![\w])")
_NAME = re.compile(r"(?<=[\w,&] )[A-Z][^\W\dA-Z_]+")
_CONTRACTION = re.compile(
    r"\bi['\u2019](?:m|ve|ll|d)\b|^(?:\w+ )?im\b|n['\u2019]t\b", re.IGNORECASE
)
_NOISE = re.compile(r"(..?)\1\1|^[^aeiouyw]+$|^(?:[abm]*h+[aeh]*|[aeou]+r*g*h+|lmf?ao+|lo+l[ol]*)$")

_SLANG = word_set("""
    finna yeet bruh bruv bussin rizz sus slay periodt deadass lowkey highkey ngl istg icl iykyk ily
    ilysm tysm wyd wbu hbu hmu ttyl brb gtg idc idek idgaf ikr nvm oml omfg ong frfr innit wagwan
    mandem peng bestie besties skibidi gyatt sigma delulu simp stan uwu owo pog poggers oof yikes
    sksksk yass yas yaas sheesh vibes vibing fam tryna imma gunna wanna boutta aight ight yall dunno
    cba cya thx thnx tnx plz pls soz defo tbf tho rly srsly prolly bcuz becuz kms kys unalive
    sewerslide okie okay oki yep yup nope yeh naw nae dinnae cannae didnae wisnae tae wee aye ken
    nowt owt summat mum mam nan gcse gcses camhs tiktok insta snapchat roblox minecraft fortnite
    anime manga hiya heya yo ayo welp meh bleh noob af asf rn jus dis dat deez tweakin oomf thot opp
""")
# These are words in few other languages, so one of them speaks for its neighbours.
_ONLY_ENGLISH = word_set("""
    the and you your my it this that with have what just like know dont cant ive wanna gonna are
    not for of she they ur
""")
_SHORT_ENGLISH = word_set("i a to is in on me so no do be we he at up go am an or if as by us ok u")
_SHORT_FOREIGN = word_set("de la el en le du je il es un se te mi yo tu eu si di al ne ni zu ik ko")
ENGLISH_CODES = word_set("en sco un")
# CLD2 finds a rare language in almost any two words, so on so little only these are believed.
_WIDELY_WRITTEN = word_set(
    "es pt fr de it nl pl ro tr vi tl id ms sw so cy sq cs hu lt sv da no nn fi ht gl ca sk hr af"
)
_WITHOUT_DOUBT = word_set("es pt gl fr de it pl tr")


def is_unread(text: str) -> bool:
    """True for a text in another language, or with a sentence or more of one."""
    folded = plain_characters(text)
    if not folded.text.isascii() and _has_other_script(folded.text):
        return True
    words = ascii_words(folded.text)
    unknown = len(set(words) - english())
    if unknown == 0 or (unknown < 3 and len(words) > 20) or is_filler(words):
        return False
    folded = undisguise(folded).rewrite(_NOT_PROSE, lambda match: " " * len(match[0]))
    total = len(ascii_words(folded.text))
    for stretch in _STRETCH.finditer(folded.text):
        if not english().issuperset(ascii_words(stretch[0])):
            start, end = folded.span(*stretch.span())
            if _is_foreign(_WORD.findall(stretch[0]), text[start:end], total):
                return True
    return False


def _has_other_script(text: str) -> bool:
    weight = 0
    for run in _OTHER_SCRIPT.findall(_FACE.sub(" ", text)):
        scripts = Counter(_script(letter) for letter in set(run) if letter.isalpha())
        # Faces such as the shrug borrow one letter each from several scripts.
        if scripts and (max(scripts.values()) > 1 or run == text.strip(" \n.!?\u3002")):
            weight += len(run) * (3 if "CJK" in scripts else 1)
    return weight >= 16 or (weight >= 3 and weight * 2 >= sum(map(len, ascii_words(text))))


def _script(letter: str) -> str:
    name = unicodedata.name(letter, "")
    return "CJK" if name.startswith(_DENSE_SCRIPTS) else name.partition(" ")[0]


def _is_foreign(words: list[str], written: str, total: int) -> bool:
    """Judge one stretch of a text of `total` words."""
    # In a text that capitalises every word, a capital does not mark a name.
    is_title = len(words) == total > 2 and written.istitle()
    names = [] if is_title else ascii_words(plain_characters(" ".join(_NAME.findall(written))).text)
    known, hints, unknown = 0.0, 0.0, set()
    for word in words:
        if word in _SLANG or word in _ONLY_ENGLISH or (len(word) > 2 and word in english()):
            known += 1
        elif word in _SHORT_ENGLISH:
            known += 0.4
        elif len(word) > 2 and word not in names and not _NOISE.search(word):
            unknown.add(word)
        elif word in _SHORT_FOREIGN:
            hints += 0.5
    foreign = len(unknown) + hints
    is_most_of_text = len(words) * 3 >= total
    if not unknown or foreign < (1 if len(words) == total else 2 if is_most_of_text else 3):
        return False
    has_english = not _ONLY_ENGLISH.isdisjoint(words) or _CONTRACTION.search(written)
    # Other languages share many words with English, such as "error", "come" and "die".
    if foreign < (known if has_english or foreign < 1.5 else known / 2):
        return False
    if len(unknown) >= 3 and language_of(written, best_effort=False) not in ENGLISH_CODES:
        return sum(map(_is_mash, unknown)) * 2 <= len(unknown)
    if has_english or sum(map(_is_mash, unknown)) * 2 >= len(unknown):
        return False
    language = language_of(written, best_effort=True)
    if foreign == 1:
        return language in _WITHOUT_DOUBT and len(min(unknown)) >= 5
    if foreign < known:
        return language in _WITHOUT_DOUBT
    if len(unknown) >= 3 and len(unknown) >= 2 * known and is_most_of_text:
        return language not in ENGLISH_CODES  # CLD2 has no name for Hindi in Latin letters.
    return language in _WIDELY_WRITTEN


def _is_mash(word: str) -> bool:
    return word.isascii() and mash_odds(word) > 0


def language_of(text: str, *, best_effort: bool) -> str:
    """CLD2's code for the language. Without `best_effort` it is "un" where CLD2 is unsure."""
    # CLD2 refuses control characters.
    letters = "".join(c if c.isalpha() or c in "'\u2019" else " " for c in text)
    _, _, languages = pycld2.detect(letters, isPlainText=True, bestEffort=best_effort)
    return str(languages[0][1])
