"""A post made ready to show: its text cut where highlights begin and end."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from moderation.models import Assessment, Item, Revision

LONG_CHARACTERS = 700
LONG_LINES = 8
MOST_EXCERPTS = 5


@dataclass(frozen=True)
class Piece:
    start: int
    text: str
    reasons: list[str]
    """The names of the reasons whose passages cover it."""
    is_main: bool


@dataclass(frozen=True)
class ShownPost:
    revision: Revision
    item: Item
    assessment: Assessment | None
    pieces: list[Piece]
    is_long: bool
    """Its end may be off the screen."""

    @property
    def link(self) -> str:
        link = self.item.link
        return link if link.lower().startswith(("http://", "https://")) else ""

    @property
    def excerpts(self) -> list[Piece]:
        """The highlights to offer as links, so that one deep in an essay is not missed."""
        marked = [piece for piece in self.pieces if piece.reasons and piece.text.strip()]
        return sorted(marked, key=lambda piece: not piece.is_main)[:MOST_EXCERPTS]


def show_post(
    revision: Revision, assessment: Assessment | None, names: Mapping[str, str], main: str
) -> ShownPost:
    """`names` are by slug, and the passages of `main` stand out from the others."""
    text = revision.content.text
    # Passages overlap and elements cannot, so each edge of a passage starts a new piece.
    changes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for passage in assessment.passages if assessment else []:
        if passage["reason"] in names:
            changes[passage["start"]][passage["reason"]] += 1
            changes[passage["end"]][passage["reason"]] -= 1
    pieces = []
    covering: Counter[str] = Counter()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        covering += changes[start]
        if words := text[start:end]:
            pieces.append(Piece(start, words, [names[slug] for slug in covering], main in covering))
    is_long = len(text) > LONG_CHARACTERS or len(text.splitlines()) > LONG_LINES
    return ShownPost(revision, revision.item, assessment, pieces, is_long)
