"""Which of the trained models, or which blend of them, becomes a reason's challenger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from mlcore.classifiers.blend import Part, combine
from mlcore.classifiers.learners import LEARNERS
from mlcore.evaluation.gate import auc_change
from mlcore.evaluation.metrics import Doubles, auc
from mlcore.learning.lesson import Lesson

LEAST_GAIN = 0.05
"""The share of a cheaper model's wrongly ordered pairs that a dearer one must put right."""
_SHARES = 4
"""A mix is made of quarters, since finer shares would only fit the validation rows' noise."""


@dataclass(frozen=True, eq=False)
class Entrant:
    kind: str
    held_out: Doubles
    parts: tuple[Part, ...] = ()
    """Only a blend has them."""

    @property
    def members(self) -> list[str]:
        return [part.kind for part in self.parts] or [self.kind]


def blend_of(lesson: Lesson, rule: str, held_out: Mapping[str, Doubles]) -> Entrant:
    """The vote or the "any" of all these models, or their best mix of two or more."""
    calibrations = {kind: lesson.calibrate(own) for kind, own in held_out.items()}

    def entrant(picks: Sequence[str]) -> Entrant:
        parts = tuple(Part(k, calibrations[k], picks.count(k)) for k in dict.fromkeys(picks))
        return Entrant(rule, combine(rule, parts, [held_out[p.kind] for p in parts]), parts)

    if rule != "blend":
        return entrant(list(held_out))
    # Mixes without a network are scored on more rows, which must not count for or against them.
    elsewhere = np.isnan(np.sum(list(held_out.values()), axis=0))
    mixes = (p for p in combinations_with_replacement(held_out, _SHARES) if len(set(p)) > 1)
    return max(
        map(entrant, mixes), key=lambda mix: lesson.auc(np.where(elsewhere, np.nan, mix.held_out))
    )


def line_up(lesson: Lesson, held_out: Mapping[str, Doubles]) -> list[Entrant]:
    """Cheapest to serve first: each model, then the best mix that costs no more of a kind."""
    entrants, so_far = [], {}
    for kind in (kind for kind in LEARNERS if kind in held_out):
        so_far[kind] = held_out[kind]
        entrants.append(Entrant(kind, held_out[kind]))
        if len(so_far) > 1 and kind in (mix := blend_of(lesson, "blend", so_far)).members:
            entrants.append(mix)
    return entrants


def cheapest_unbeaten(lesson: Lesson, entrants: Sequence[Entrant]) -> Entrant:
    def beaten(entrant: Entrant) -> bool:
        return any(_clearly_beats(lesson, other, entrant) for other in entrants)

    return next((entrant for entrant in entrants if not beaten(entrant)), entrants[0])


def _clearly_beats(lesson: Lesson, one: Entrant, other: Entrant) -> bool:
    both = ~np.isnan(one.held_out + other.held_out)
    rows, ours, theirs = lesson.firm.where(both), one.held_out[both], other.held_out[both]
    before = auc(rows.positive, theirs)
    if auc(rows.positive, ours) - before <= LEAST_GAIN * (1 - before):
        return False
    return auc_change(rows.positive, rows.groups, ours, theirs).low > 0
