"""Figures, their targets, and the tables that show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scipy.stats import binomtest

from mlcore.evaluation.metrics import Interval


@dataclass(frozen=True)
class Figure:
    task: str
    measure: str
    result: Interval | float
    at_least: float | None = None
    at_most: float | None = None
    peer: Interval | None = None

    @property
    def value(self) -> float:
        return self.result.value if isinstance(self.result, Interval) else self.result

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f"at least {self.at_least:g}"
        return "" if self.at_most is None else f"at most {self.at_most:g}"

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)


def share(flags: Sequence[bool]) -> Interval:
    """With Wilson's 95% interval, which unlike a bootstrap has a width at 0 and at 1."""
    test = binomtest(sum(flags), len(flags))
    return Interval(test.statistic, *test.proportion_ci(method="wilson"))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell or "") for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def print_figures(title: str, figures: Sequence[Figure]) -> list[str]:
    """Print a table, and return the targets that were missed."""
    peers = any(figure.peer for figure in figures)
    rows = [
        [f.task, f.measure, *[f.peer] * peers, f.result, f.target + " (missed)" * f.missed]
        for f in figures
    ]
    print_table(title, ["Task", "Measure", *["toxic-bert"] * peers, "Heed", "Target"], rows)
    return [f"{f.task}, {f.measure}: {f.value:.4f}, not {f.target}" for f in figures if f.missed]
