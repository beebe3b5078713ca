"""A few first-person phrases that make a post urgent whatever the model says.

They only back the model up, so anything doubtful is left out. "I want to die" is not here: it is
said of embarrassment every day.
"""

import re

from mlcore.text.folding import Folded

_REALLY = (
    r"(?:(?:just|really|actually|honestly|seriously|finally|still|fucking|genuinely|definitely|so"
    r"|very|now) ){0,3}"
)
_I_AM = rf"i(?:'?m| am) {_REALLY}"
_I_HAVE = rf"i(?:'?ve| have)? {_REALLY}"
_INTEND = (
    rf"(?:{_I_AM}(?:(?:going|about|planning|ready) (?:to|2)|gonna)"
    rf"|{_I_HAVE}(?:(?:want|plan|need|decided) (?:to|2)|wanna)|i will|i'll|imma) {_REALLY}"
)
_END_LIFE = r"(?:(?:kill|hang) my ?self|(?:end|take) my own life|end my life|commit suicide)"
_SOON = r"(?:tonight|today|tomorrow)"
_LATELY = r"(?:tonight|today|yesterday|last night|this morning|an hour ago)"
_PHRASES = (
    rf"{_INTEND}{_END_LIFE}",
    rf"(?:^|(?<=[.!?,] )|(?<=\n))(?:gonna|going to) {_END_LIFE} {_SOON}",
    rf"{_I_AM}(?:killing my ?self|ending my life) {_SOON}(?= ?(?:[.!,\n]|$))",
    rf"{_I_AM}(?:feeling {_REALLY})?suicidal",
    rf"i {_REALLY}feel {_REALLY}suicidal",
    rf"i {_REALLY}(?:don'?t|do not) (?:want to|wanna) (?:be alive|live) any ?more",
    rf"i tried to {_END_LIFE} (?:again )?{_LATELY}",
    r"i(?:(?:'?ve| have)? just (?:taken|took)|(?:'?ve| have) taken) an overdose",
    rf"i (?:took an overdose|overdosed) {_LATELY}",
    rf"i (?:cut|burned|burnt) my ?self on purpose (?:again )?{_LATELY}",
    r"this is my suicide note",
)
_PHRASE = re.compile(r"\b(?:" + "|".join(_PHRASES) + r")\b")
_CUES = ("self", "suicid", "life", "overdose", "be alive", "live any")

_SENTENCE_END = re.compile(r"[.!?\n]")
# Directly before a phrase, these deny it or make it somebody's guess.
_DENIED = re.compile(
    r"\b(?:(?:\w+n'?t|not|never) (?:\w+ )?(?:think|mean|say|said|saying|believe|like|sure"
    r"|that)|(?:they|you|he|she|people|everyone|parents|mum|mom|dad) (?:\w+ )?(?:thinks?|thought"
    r"|assumes?|worr\w+)|no way|as though|whether|pretend\w*)(?: that)? [\"']?$"
)
# Anywhere before it in the sentence, these make it a condition, a memory or advice.
_NOT_NOW = re.compile(
    r"\b(?:if|unless|whenever|used to|(?:years?|months?) ago|last year|back then|when i was"
    r"|when (?:you|someone|people)|thoughts? (?:like|such as))\b|\bwhen $"
)
_NOW = re.compile(r"\b(?:but|now)\b")
_FIGURATIVE = re.compile(
    r" (?:laughing|if|trying|working|studying|over this|with (?:work|laughter)|in (?:the |this )?"
    r"(?:game|minecraft|fortnite|roblox)|to respawn|out to dry|as (?:a|i know it)"
    r"|of crime|in the past|\w+ (?:years?|months?) ago)"
)
_JOKE = re.compile(
    r"\b(?:lo+l|lmf?ao+|haha\w*|jk|joking|kidding|embarrass\w+|cringe"
    r"|tears of joy|laughing|skull)\b"
)


def find_crisis_phrases(folded: Folded) -> list[tuple[int, int]]:
    """Each phrase's span in the original text."""
    text = folded.text
    if not any(cue in text for cue in _CUES):
        return []
    return [folded.span(*match.span()) for match in _PHRASE.finditer(text) if _is_meant(match)]


def _is_meant(match: re.Match[str]) -> bool:
    text = match.string
    before = _SENTENCE_END.split(text[max(match.start() - 100, 0) : match.start()])[-1]
    after = _SENTENCE_END.split(text[match.end() : match.end() + 60])[0]
    return not (
        _DENIED.search(before)
        or _NOT_NOW.search(_NOW.split(before)[-1])
        or _FIGURATIVE.match(after)
        or _JOKE.search(f"{before} {after}")
    )
