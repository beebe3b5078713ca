"""Cut a text into sentences: the unit that is scored and highlighted."""

import re

# People often type no full stops, and a sentence that is too long dilutes what it holds.
MAX_WORDS = 32
# WordPiece reads a longer word as one unknown token, which would hide all of it.
MAX_WORD_LENGTH = 60
# "Mr." and "Hi!" are too short to stand alone, so they lead into what follows.
MIN_LENGTH = 12

_END = re.compile(r"[.!?][\"')\]]{0,3}(?=\s)|\n")
_WORD = re.compile(rf"\S{{1,{MAX_WORD_LENGTH}}}")

Span = tuple[int, int]


def split_sentences(text: str) -> list[Span]:
    """Spans that cover every character of the text but white space, in order."""
    spans: list[Span] = []
    start = 0
    for end in (match.end() for match in _END.finditer(text)):
        if end - start >= MIN_LENGTH:
            spans += _cut_to_size(text, start, end)
            start = end
    return spans + _cut_to_size(text, start, len(text))


def _cut_to_size(text: str, start: int, end: int) -> list[Span]:
    sentence = text[start:end]
    words = sentence.split()
    if not words:
        return []
    if len(words) <= MAX_WORDS and max(map(len, words)) <= MAX_WORD_LENGTH:
        return [(end - len(sentence.lstrip()), start + len(sentence.rstrip()))]
    found = [match.span() for match in _WORD.finditer(text, start, end)]
    parts = -(-len(found) // MAX_WORDS)
    size = -(-len(found) // parts)
    spans: list[Span] = []
    for index, (word_start, word_end) in enumerate(found):
        if index % size == 0 or word_start == spans[-1][1]:
            spans.append((word_start, word_end))
        else:
            spans[-1] = (spans[-1][0], word_end)
    return spans
