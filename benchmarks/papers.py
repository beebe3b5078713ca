"""MTLHealth's experiments: which sources matter, and whether they need an encoder each.

The forum paper's follow them.
"""

import sys
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from benchmarks import forum_paper
from benchmarks.report import print_table
from benchmarks.tasks import INVENTED, Task, read_task
from mlcore.assessment import Floats
from mlcore.cache import cache_folder
from mlcore.evaluation.metrics import Interval, auc, bootstrap
from mlcore.starter.manifest import Manifest
from mlcore.starter.model import SHIPPED, Starter
from mlcore.starter.recipe.build import build
from mlcore.starter.recipe.concern_data import CRISIS, read_invented
from mlcore.starter.recipe.corpus import read_corpus
from mlcore.starter.recipe.pool import Pool
from mlcore.starter.recipe.presets import PRESETS
from mlcore.starter.recipe.sources import CONDUCT, PAPER_SOURCES, RUDENESS
from mlcore.starter.recipe.stacking import HeldOut, text_scores

# Both forms are trained alike, on a part of the recipe's rows, to fit in minutes on a CPU.
SHARE = 0.3
EPOCHS = 2
STRONGEST = 12


@dataclass(frozen=True)
class Study:
    """One starter's signals on the rows that fit its ensemble, and on the test sets."""

    held_out: HeldOut
    tests: list[tuple[list[int], list[Floats]]]

    @classmethod
    def of(cls, folder: Path, pools: list[Pool], tests: dict[str, Task]) -> Self:
        reader = Starter.load(folder).reader
        signals = [(t.labels, reader.read(t.texts, lambda r: r.signals)) for t in tests.values()]
        return cls(HeldOut.read(reader, pools), signals)

    def aucs(self, sources: Collection[str]) -> list[Interval]:
        using = [name for name in self.held_out.wording if name.split(":")[0] in sources]
        ensemble = self.held_out.fit(CRISIS, using)
        return [
            bootstrap(auc, labels, text_scores(ensemble, texts)) for labels, texts in self.tests
        ]


def run(data: Path) -> list[str]:
    texts, labels = zip(*read_invented(INVENTED / "messages.jsonl"), strict=True)
    tests = {name: read_task(data, name) for name in ("suicidal_level", "suicidal_teen")}
    tests["invented messages"] = Task(list(texts), [int(bool(own)) for own in labels])
    pools = read_corpus(data)
    paper = [source.name for source in PAPER_SOURCES]

    shipped = Study.of(SHIPPED, pools, tests)
    own = dict.fromkeys(name.split(":")[0] for name in shipped.held_out.wording)
    del own[CONDUCT.name], own[RUDENESS.name]
    _print_ablation("The shipped encoder", shipped, list(own), list(tests))
    _print_weights()

    small = [pool.scaled(SHARE) for pool in pools]
    studies = {
        form: Study.of(_trained(form, small), small, tests) for form in ("separate", "shared")
    }
    _print_ablation(
        "An encoder for each of the paper's sources", studies["separate"], paper, list(tests)
    )
    rows = [[form, *study.aucs(paper)] for form, study in studies.items()]
    print_table("Separate against shared encoders (AUC)", ["Form", *tests], rows)
    return forum_paper.run(data)


def _trained(form: str, pools: list[Pool]) -> Path:
    preset = PRESETS[form]
    preset = replace(
        preset,
        second_look=None,
        architecture=replace(preset.architecture, sources=PAPER_SOURCES),
        settings=replace(preset.settings, max_epochs=EPOCHS),
    )
    folder = cache_folder("benchmarks") / form
    build(preset, pools, folder, partial(print, file=sys.stderr))
    return folder


def _print_ablation(title: str, study: Study, sources: list[str], tests: list[str]) -> None:
    choices = {"All": sources}
    choices |= {f"Only {name}": [name] for name in sources}
    choices |= {f"Without {name}": [s for s in sources if s != name] for name in sources}
    rows = [[name, *study.aucs(chosen)] for name, chosen in choices.items()]
    print_table(f"{title}: ablation by source (AUC)", ["Sources", *tests], rows)


def _print_weights() -> None:
    ensemble = Manifest.read(SHIPPED).ensemble
    weights = np.multiply(ensemble.weights, ensemble.spread)
    strongest = sorted(np.argsort(-np.abs(weights))[:STRONGEST], key=lambda i: -weights[i])
    rows = [[ensemble.names[i], float(weights[i])] for i in strongest]
    print_table("The shipped ensemble's strongest weights", ["Signal", "Log-odds a spread"], rows)
