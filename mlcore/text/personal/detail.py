"""What the rules for personal details read, and what they return."""

import re
from dataclasses import dataclass
from typing import Literal

from mlcore.text.characters import plain_characters
from mlcore.text.offsets import Folded
from mlcore.text.words import ascii_words, word_set

Kind = Literal["phone", "email", "address", "postcode", "handle", "profile", "school"]

SURE = 0.95
LIKELY = 0.8
POSSIBLE = 0.6

NEVER_IN_A_NAME = word_set("""
    a an the this that these those my your ur his her our their its it i im me you u he she we they
    them of to in on at for from by with into onto off up down out over across along around through
    and or but so if as than then when while where which who what is are was were be been am have
    has had do did not no any some every each another other same different own all both more most
    after before during since until about like just still also very really
""")


@dataclass(frozen=True)
class Detail:
    kind: Kind
    start: int
    end: int
    confidence: float
    """A grade of the evidence, above one half. It is not a calibrated probability."""


@dataclass(frozen=True)
class Post:
    """A text in plain characters. Full folding would respell its handles and postcodes."""

    original: str
    folded: Folded
    text: str
    words: frozenset[str]
    digits: int

    @classmethod
    def of(cls, original: str) -> "Post":
        folded = plain_characters(original)
        encoded = folded.text.encode()
        digits = len(encoded) - len(encoded.translate(None, b"0123456789"))
        return cls(original, folded, folded.text, frozenset(ascii_words(folded.text)), digits)

    def detail(self, kind: Kind, span: tuple[int, int], confidence: float) -> Detail:
        return Detail(kind, *self.folded.span(*span), confidence)

    def as_written(self, span: tuple[int, int]) -> str:
        start, end = self.folded.span(*span)
        return self.original[start:end]

    def follows(self, cue: re.Pattern[str], position: int) -> bool:
        """Whether the cue is in the few words before this position."""
        return cue.search(self.text, max(position - 50, 0), position) is not None
