"""A post made ready to show: its text cut where highlights begin and end."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from mlcore.assessment import DISTURBING, Passage
from moderation.models import Assessment, Item, Policy, Revision
from moderation.phrases import crisis_phrases
from moderation.queries.learning import slug_names
from moderation.routing import NEAR_URGENT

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
    hints_at_crisis: bool

    @property
    def excerpts(self) -> list[Piece]:
        """The highlights to offer as links, so that one deep in an essay is not missed."""
        marked = [piece for piece in self.pieces if piece.reasons and piece.text.strip()]
        return sorted(marked, key=lambda piece: not piece.is_main)[:MOST_EXCERPTS]


def show_post(
    revision: Revision, assessment: Assessment | None, policy: Policy, main: str
) -> ShownPost:
    """The passages of the slug `main` stand out from the others."""
    text = revision.content.text
    if assessment:
        names = _worth_marking(assessment, policy)
        passages = [Passage(**passage) for passage in assessment.passages]
    else:
        passages = [Passage(DISTURBING, *span) for span in crisis_phrases(text)]
        names = {DISTURBING: slug_names()[DISTURBING]} if passages else {}
    # Passages overlap and elements cannot, so each edge of a passage starts a new piece.
    changes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for passage in passages:
        if passage.reason in names:
            changes[passage.start][passage.reason] += 1
            changes[passage.end][passage.reason] -= 1
    pieces = []
    covering: Counter[str] = Counter()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        covering += changes[start]
        if words := text[start:end]:
            pieces.append(Piece(start, words, [names[slug] for slug in covering], main in covering))
    is_long = len(text) > LONG_CHARACTERS or len(text.splitlines()) > LONG_LINES
    return ShownPost(revision, revision.item, assessment, pieces, is_long, DISTURBING in names)


def _worth_marking(assessment: Assessment, policy: Policy) -> dict[str, str]:
    """Names by slug. Below its threshold, a reason's likeliest passage is only a distraction."""
    scores = assessment.reasons | {DISTURBING: assessment.disturbing}
    least = policy.thresholds | {DISTURBING: policy.urgent_threshold * NEAR_URGENT}
    return {
        slug: name
        for slug, name in slug_names().items()
        if slug in least and scores.get(slug, 0) >= least[slug]
    }
