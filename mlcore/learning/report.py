"""What the gate did with each reason, in words for an admin."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from mlcore.learning.insight import Insight
from mlcore.learning.labels import FEWEST, Labels


class Result(StrEnum):
    PASSED = "passed"
    PROVISIONAL = "provisional"
    FAILED = "failed"
    TOO_FEW = "too-few"
    UNCHANGED = "unchanged"

    @property
    def label(self) -> str:
        return {
            Result.PASSED: "Passed",
            Result.PROVISIONAL: "Passed provisionally",
            Result.FAILED: "Did not pass",
            Result.TOO_FEW: "Too few labels",
            Result.UNCHANGED: "Nothing new",
        }[self]


@dataclass(frozen=True)
class Finding:
    slug: str
    """A reason's, or `DISTURBING`."""
    result: Result
    why: str
    kind: str = ""
    """The classifier that was judged."""
    figures: dict[str, float] = field(default_factory=dict)
    insight: Insight | None = None
    """Only where a reason was trained."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        insight = Insight.from_json(stored["insight"]) if stored.get("insight") else None
        return replace(cls(**stored), result=Result(stored["result"]), insight=insight)


@dataclass(frozen=True)
class Report:
    findings: Sequence[Finding] = ()

    def slugs(self, *results: Result) -> list[str]:
        return [finding.slug for finding in self.findings if finding.result in results]

    def to_json(self) -> dict[str, Any]:
        return {"findings": [asdict(finding) for finding in self.findings]}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls([Finding.from_json(each) for each in stored.get("findings", ())])


def what_is_missing(labels: Labels) -> str:
    """Says what must still be decided before the reason can be learned."""
    learn = labels.to_learn
    needs = [
        f"{FEWEST - have} more {'post' if FEWEST - have == 1 else 'posts'} {what}"
        for have, what in ((learn.positives, "of this kind"), (learn.negatives, "accepted as fine"))
        if have < FEWEST
    ]
    missing = f"Needs at least {' and '.join(needs)}."
    if learn.negatives < FEWEST and not learn.firm.all():
        return f"{missing} Posts accepted before the reason was added do not count towards that."
    return missing
