"""Words hidden by their spelling: spaced out, in leetspeak, starred or stretched."""

import re
from collections import defaultdict
from string import ascii_lowercase

from mlcore.text.offsets import Folded

# The words that people disguise, and the small ones around them. Where a disguise fits several
# ("k*ll", "d**d"), the earliest wins.
_LEXICON = """
kill kills killed killing killer die died dies dying dead death suicide suicides suicidal self
myself yourself urself himself herself themselves harm harms harmed harming selfharm hurt hurts
hurting fuck fucks fucked fucking fuckin fucker fuckers motherfucker shit shits shitty bullshit
rape raped rapes raping rapist cut cuts cutting cutter hang hanged hanging overdose overdosed
overdosing pills pill tablets blade blades razor razors knife noose rope blood bleed bleeding
wrist wrists scars burn burned burning jump bridge drown poison bleach relapse relapsed attempt
attempted abuse abused abuses abusing abusive abuser assault assaulted molest molested groomed
touched touches incest pedo paedo pedophile sex sexy sexual sexually nude nudes naked porn pics
starve starved starving purge purged purging anorexia anorexic bulimia bulimic vomit thinspo
depressed depression murder murdered shoot shooting gun guns stab stabbed bomb drugs weed cocaine
kms kys unalive unalived unaliving sewerslide bitch bitches cunt cunts dick cock pussy ass asshole
arse arsehole bastard slut sluts whore whores twat wanker prick piss pissed damn crap idiot stupid
loser ugly fat retard retarded fag fags faggot faggots nigger niggers nigga tranny dyke nazi gay
lesbian trans hate hates end ending life live living alive alone pain help please sorry goodbye
bye tonight today tomorrow anymore want wanna wanted going gonna need feel wish take took taken
kind love sad scared tired worthless hopeless better everyone nobody nothing never really school
secret snap snapchat insta instagram discord send meet the and all are was not you your this that
with have will just cant dont about like off out too good its for now why yes stop hit hits
to me my so no go do of be it is am im i a
""".split()  # noqa: SIM905
_KNOWN = frozenset(_LEXICON)
_LONGEST = max(map(len, _LEXICON))

_STANDS_FOR = {
    **{letter: letter for letter in ascii_lowercase},
    "0": "o",
    "1": "il",
    "3": "e",
    "4": "a",
    "5": "s",
    "7": "t",
    "9": "g",
    "@": "a",
    "$": "s",
    "!": "il",
    "|": "il",
    "*": ascii_lowercase,
    "#": ascii_lowercase,
}
_SHORT_LEET = {"t0": "to", "n0": "no", "g0": "go", "s0": "so", "d0": "do", "0f": "of", "m3": "me"}
_CONSONANT = "[b-df-hj-np-tv-z]"
_VOWEL_SIGN = re.compile(f"(?<={_CONSONANT})(?:00|33|[0134@])(?={_CONSONANT})")
_VOWELS = str.maketrans("0134@", "oieaa")
_SIGNS = r"0-9@$!|*#"
_SIGNED_WORD = re.compile(rf"(?<![a-z{_SIGNS}])[a-z]*+[{_SIGNS}][a-z{_SIGNS}]*+")
_DOMAIN = re.compile(r"\.[a-z]")
_SPACED = re.compile(
    r"(?<![\w'@$])[a-z013-5@$](?=(\. |[ ._*/-]))"
    r"(?:\1[a-z013-5@$](?![a-z0-9]|'\w)|\1!(?=\1[a-z]\b))++"
)
_TEXT_SPEAK = frozenset("abciknoruxy")
_RUN = re.compile(r"([a-z])\1\1+")
_STRETCHED_WORD = re.compile(r"(?<![a-z])[a-z]*?([a-z])\1\1[a-z]*")

# A text's shape has "a" for a letter, "1" for a sign that may stand for one, and else a space.
# Searching it for a few bytes spares most posts the patterns above.
_SHAPE = bytes(
    ord("a" if chr(code) in ascii_lowercase + "'" else "1" if chr(code) in _STANDS_FOR else " ")
    for code in range(256)
)
_SPACED_SHAPE = bytes.maketrans(b"*!#|'", b"     ").translate(_SHAPE).replace(b"1", b"a")


def _index() -> dict[tuple[int, int, str], int]:
    """By length, position and character, a bit for each lexicon word that fits."""
    signs = {
        letter: [sign for sign, letters in _STANDS_FOR.items() if letter in letters]
        for letter in ascii_lowercase
    }
    index: dict[tuple[int, int, str], int] = defaultdict(int)
    for rank, word in enumerate(_LEXICON):
        for position, letter in enumerate(word):
            for sign in signs[letter]:
                index[len(word), position, sign] |= 1 << rank
    return dict(index)


_FITS = _index()


def undisguise(folded: Folded) -> Folded:
    """Spell plainly the disguised words of a lower-case text."""
    encoded = f" {folded.text} ".encode()
    spacing = encoded.translate(_SPACED_SHAPE)
    if b" a a a " in spacing or b" a  a  a " in spacing or b" a   a " in spacing:
        folded = folded.rewrite(_SPACED, _join)
        encoded = folded.text.encode()
    shape = encoded.translate(_SHAPE)
    if b"1a" in shape or b"a1" in shape:
        folded = folded.rewrite(_SIGNED_WORD, _decode)
    if _RUN.search(folded.text):
        folded = folded.rewrite(_STRETCHED_WORD, _shorten)
    return folded


def _look_up(word: str) -> str | None:
    """The first lexicon word that these letters and signs can spell."""
    fits = -1
    for position, character in enumerate(word):
        fits &= _FITS.get((len(word), position, character), 0)
        if not fits:
            return None
    return _LEXICON[(fits & -fits).bit_length() - 1] if word else None


def _join(match: re.Match[str]) -> str:
    joined = match[0].replace(match[1], "")
    if sum(map(str.isalpha, joined)) * 2 <= len(joined):
        return match[0]
    if len(joined) == 2 and "  " not in match.string[max(match.start() - 2, 0) : match.end() + 2]:
        return match[0]  # A pair is a word only where wider gaps set it apart.
    if word := _look_up(joined):
        return word
    # "u.s.a" and "y r u a" are what they seem.
    if len(joined) < 4 or _TEXT_SPEAK.issuperset(joined):
        return match[0]
    return _split(joined) or (joined if joined.isalpha() else match[0])


def _split(joined: str) -> str | None:
    """The letters as the fewest lexicon words, if they are nothing else."""
    if len(joined) > 80:
        return None
    best: dict[int, list[str]] = {0: []}
    for start in range(len(joined)):
        if start not in best:
            continue
        for end in range(start + 1, min(start + _LONGEST, len(joined)) + 1):
            word = _look_up(joined[start:end])
            if word and (end not in best or len(best[start]) + 1 < len(best[end])):
                best[end] = [*best[start], word]
    return " ".join(best[len(joined)]) if len(joined) in best else None


def _decode(match: re.Match[str]) -> str:
    token = match[0]
    if len(token) > 40 or not any(map(str.isalpha, token)):
        return token
    # At a word's edge these signs are mostly punctuation, emphasis, a tag or a mention.
    core = token.strip("!*#|").lstrip("@")
    if core[:1].isalpha() and token.startswith(core + "***") and len(core) == 1:
        core = token.rstrip("!")
    for candidate in (core, token.strip("*#|").rstrip("!")):
        if candidate.isalpha():
            continue
        word = _look_up(candidate) if len(candidate) > 2 else _SHORT_LEET.get(candidate)
        if word:
            return token.replace(candidate, word, 1)
    # Outside the lexicon, only a sign where a vowel belongs is safe to read as one.
    guess = _VOWEL_SIGN.sub(lambda sign: sign[0].translate(_VOWELS), core)
    if (
        len(guess) > 3
        and guess.isalpha()
        and not core.startswith(("mp3", "mp4", "ps3", "ps4"))
        and not ("@" in core and _DOMAIN.match(match.string, match.end()))
    ):
        return token.replace(core, guess, 1)
    return token


def _shorten(match: re.Match[str]) -> str:
    word = match[0]
    if not word.strip(match[1]):
        return word[:3]  # "www", "xxx" and "iii" mean something.
    doubled = _RUN.sub(r"\1\1", word)
    if doubled in _KNOWN:
        return doubled
    return _BY_SKELETON.get(_skeleton(doubled), doubled)


def _skeleton(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


_BY_SKELETON = {_skeleton(word): word for word in reversed(_LEXICON)}
