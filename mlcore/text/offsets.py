"""Rewriting a text while remembering where each part of the result came from."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class Folded:
    """A rewritten text that can point back into the original."""

    text: str
    passes: tuple[list[Edit], ...] = ()
    """Per rewrite, the replacements that changed a length. The others move no offset."""

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The part of the original behind `text[start:end]`, widened to whole replacements."""
        empty = end <= start
        last = end - 1
        for edits in reversed(self.passes):
            start, last = _source(edits, start)[0], _source(edits, last)[1] - 1
        return start, start if empty else last + 1

    def rewrite(self, pattern: re.Pattern[str], rule: Callable[[re.Match[str]], str]) -> "Folded":
        """Like `pattern.sub(rule, text)`, keeping the way back."""
        edits: list[Edit] = []
        shift = 0

        def replace(match: re.Match[str]) -> str:
            nonlocal shift
            replacement = rule(match)
            start, end = match.span()
            if growth := len(replacement) - (end - start):
                edits.append(Edit(start + shift, end + shift + growth, start, end))
                shift += growth
            return replacement

        text = pattern.sub(replace, self.text)
        return Folded(text, (*self.passes, edits) if edits else self.passes)


def _source(edits: list[Edit], position: int) -> tuple[int, int]:
    """Where one character was before these edits."""
    index = bisect_right(edits, position, key=itemgetter(0))
    if index:
        edit = edits[index - 1]
        if position < edit.end:
            return edit.source_start, edit.source_end
        position += edit.source_end - edit.end
    return position, position + 1
