"""How well does Heed learn a new reason? It trains on each task's `.train` and tests on `.dev`."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.labelled import TASKS, Labelled
from benchmarks.large_community import retraining_figures
from benchmarks.ledger import Ledger, Record
from benchmarks.report import Figure, print_figures, print_table
from mlcore.classifiers.posts import Posts
from mlcore.evaluation.metrics import Interval, Rows, auc
from mlcore.learning.experiment import NEW_REASON, learn_new_reason, read_posts, without_starter
from mlcore.learning.plan import Plan
from mlcore.reader import open_starter
from mlcore.starter.model import SHIPPED, Starter, fingerprint

TARGETS = {
    "suicidal_forum": 0.993,
    "suicidal_level": 0.93,
    "suicidal_teen": 0.98,
    "offensive_tweets": 0.88,
    "rule_spam": 0.993,
    "rule_stress": 0.88,
    "rule_legal_advice": 0.81,
}
SEEN = ("suicidal_forum", "suicidal_level")
"""The starter was trained on their training rows."""
FEW, DRAWS = 64, 5
BASELINE_ROWS = 2_800
FEW_SHOULD_MATCH = 4
THINNED_RATE = 0.07


@dataclass(frozen=True)
class Task:
    name: str
    train: Labelled
    test: Labelled

    @property
    def title(self) -> str:
        return self.name + " (seen by the starter)" * (self.name in SEEN)

    def pool(self, thinned: bool) -> Rows:
        if not thinned:
            return np.arange(len(self.train.texts))
        negatives = int((~self.train.positive).sum())
        return self.train.sample(round(negatives * THINNED_RATE / (1 - THINNED_RATE)), negatives)

    def evaluate(self, rows: Rows, model: str) -> Record:
        """Through `heed evaluate`, in a new install."""
        with TemporaryDirectory() as folder:
            train = self.train.take(rows).write(Path(folder, "train.jsonl"))
            test = self.test.write(Path(folder, "test.jsonl"))
            command = ["evaluate", "--train", str(train), "--test", str(test), "--model", model]
            output = subprocess.check_output(
                [sys.executable, "-m", "moderation", *command],
                env=os.environ | {"HEED_DATA_DIR": str(Path(folder, "data")), "DATABASE_URL": ""},
                text=True,
            )
        said = dict(line.split(": ") for line in output.splitlines())
        value, low, _, high = said["AUC"].replace("(", "").replace(")", "").split()
        return {
            "auc": [*map(float, (value, low, high))],
            "model": said.get("Made of", said["Model"]),
        }

    def few_labels(self, pool: Rows) -> Record:
        """What `heed evaluate` runs, but the test rows are read once for all the draws."""
        random = np.random.default_rng(0)
        aucs: list[float] = []
        while len(aucs) < DRAWS:
            few = self.train.take(random.choice(pool, FEW, replace=False))
            if few.positive.sum() >= 2:
                posts = read_posts(self.starter.read, few.texts)
                aucs.append(self._auc(few, posts, "auto"))
        return {"aucs": aucs}

    def baseline(self, pool: Rows) -> Record:
        rows = self.train.take(np.random.default_rng(0).permutation(pool)[:BASELINE_ROWS])
        return {"auc": self._auc(rows, without_starter(rows.texts), "lr")}

    @cached_property
    def starter(self) -> Starter:
        return open_starter(SHIPPED)

    @cached_property
    def test_posts(self) -> Posts:
        return read_posts(self.starter.read, self.test.texts)

    def _auc(self, rows: Labelled, posts: Posts, model: str) -> float:
        plan = Plan({NEW_REASON: model})
        head, _ = learn_new_reason(posts, rows.positive, rows.groups, plan=plan, seed=0)
        trained = set(rows.plain)
        unseen = [text not in trained for text in self.test.plain]
        return round(auc(self.test.positive[unseen], head.probability(self.test_posts)[unseen]), 4)


def run(data: Path) -> list[str]:
    ledger = Ledger("learning", f"starter {fingerprint()}")
    tasks = [Task(n, Labelled.read(data, n, "train"), Labelled.read(data, n, "dev")) for n in TASKS]
    return [
        *few_labels(tasks, ledger, thinned=False),
        *few_labels(tasks, ledger, thinned=True),
        *all_labels(tasks, ledger, thinned=False),
        *all_labels(tasks, ledger, thinned=True),
        *print_figures("A large community", retraining_figures(data, ledger)),
    ]


def few_labels(tasks: list[Task], ledger: Ledger, *, thinned: bool) -> list[str]:
    rows, matched = [], 0
    for task in tasks:
        pool, key = task.pool(thinned), task.name + ", thinned" * thinned
        baseline = ledger.once(f"{key}, lr", partial(task.baseline, pool))["auc"]
        aucs = ledger.once(f"{key}, {FEW} labels", partial(task.few_labels, pool))["aucs"]
        rows.append([task.title, baseline, float(np.mean(aucs)), min(aucs), max(aucs)])
        matched += task.name not in SEEN and bool(np.mean(aucs) >= baseline)
    header = ["Task", "TF-IDF + LR, all labels", f"Heed, mean of {DRAWS} draws", "Worst", "Best"]
    print_table(_title(f"{FEW} labels", thinned), header, rows)
    if thinned or matched >= FEW_SHOULD_MATCH:
        return []
    return [f"{FEW} labels match TF-IDF + LR on {matched} unseen tasks, not {FEW_SHOULD_MATCH}"]


def all_labels(tasks: list[Task], ledger: Ledger, *, thinned: bool) -> list[str]:
    figures = []
    for task in tasks:
        key = f"{task.name}{', thinned' * thinned}, all labels"
        record = ledger.once(key, partial(task.evaluate, task.pool(thinned), "auto"))
        target = None if thinned else TARGETS[task.name]
        figures.append(Figure(task.title, record["model"], Interval(*record["auc"]), target))
    return print_figures(_title("All labels", thinned), figures)


def _title(labels: str, thinned: bool) -> str:
    return f"{labels}{f', with positives thinned to {THINNED_RATE:.0%}' * thinned} (AUC)"
