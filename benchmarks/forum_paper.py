"""The forum paper's experiments: three architectures, with and without augmentation.

As in the paper, each task is balanced and split 75/25. Only `.train` rows are used.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.labelled import TASKS, Labelled
from benchmarks.ledger import Ledger, Record
from benchmarks.report import print_table
from mlcore.augment.recipe import OPERATIONS, SYNONYMS, Recipe, Step
from mlcore.augment.search import ALPHAS, N_FOR_ALPHA, NS
from mlcore.classifiers.bert_training import PAPER_MODEL
from mlcore.classifiers.learners import LEARNERS
from mlcore.classifiers.own_encoder import own_architecture
from mlcore.classifiers.protocol import Setup
from mlcore.evaluation.metrics import accuracy, auc
from mlcore.evaluation.splits import assign_folds
from mlcore.learning.experiment import without_starter
from mlcore.learning.lesson import one_thread

MOST_ROWS = 1_000
TUNING_TASK = "suicidal_forum"
ALPHA = 0.1
COPIES = {"lr": 2, "lstm": 5, "bert": 1}
"""From each of the four operations: in all, the paper's best n of 8, 20 and 4."""


@dataclass(frozen=True)
class Experiment:
    data: Path
    ledger: Ledger

    def result(self, task: str, kind: str, recipe: Recipe, base: str | None = None) -> Record:
        base = base or own_architecture().base
        model = base if kind == "bert" else kind
        steps = " ".join(f"{step.operation} {step.alpha} {step.n}" for step in recipe.steps)
        key = f"{task}, {model}, {f'{recipe.synonyms} {steps}' if recipe.copies else 'plain'}"
        setup = Setup(recipe=recipe, bert_model=base)
        return self.ledger.once(key, lambda: _measure(*_split(self.data, task), kind, setup))

    def compare(self, kind: str) -> None:
        """The paper's Figure 4 and Table 3, with each source of synonyms."""
        recipes = [Recipe(), *(Recipe.of_all(ALPHA, COPIES[kind], s) for s in SYNONYMS)]
        results = [[self.result(task, kind, recipe) for recipe in recipes] for task in TASKS]
        table = np.array([[r[m] for m in ("accuracy", "auc") for r in row] for row in results])
        rows = [[task, *row] for task, row in zip(TASKS, table.tolist(), strict=True)]
        header = [f"{m}, {s}" for m in ("Accuracy", "AUC") for s in ("plain", *SYNONYMS)]
        rows.append(["Mean", *table.mean(axis=0).tolist()])
        print_table(f"`{kind}`, with and without augmentation", ["Task", *header], rows)

    def curves(self, kind: str) -> None:
        """The paper's Figures 2 and 3: each operation's alpha, and then its n at the best alpha."""

        def measure(step: Step) -> float:
            recipe = Recipe((step,), "word2vec")
            return float(self.result(TUNING_TASK, kind, recipe)["accuracy"])

        by_alpha, by_n = [], []
        for operation, name in OPERATIONS.items():
            scores = {a: measure(Step(operation, a, N_FOR_ALPHA)) for a in (0, *ALPHAS)}
            best = max(ALPHAS, key=scores.__getitem__)
            by_alpha.append([name, *scores.values()])
            by_n.append([name, f"{best:g}", *(measure(Step(operation, best, n)) for n in (0, *NS))])
        title = f"`{kind}` on {TUNING_TASK}: accuracy by"
        print_table(f"{title} α", ["Operation", *map(str, (0, *ALPHAS))], by_alpha)
        print_table(f"{title} n", ["Operation", "α", *map(str, (0, *NS))], by_n)

    def real_bert(self) -> None:
        recipes = {"Plain": Recipe(), "Augmented": Recipe.of_all(ALPHA, COPIES["bert"], "word2vec")}
        results = {k: self.result(TUNING_TASK, "bert", r, PAPER_MODEL) for k, r in recipes.items()}
        rows = [[name, result["accuracy"], result["auc"]] for name, result in results.items()]
        print_table(f"{PAPER_MODEL} on {TUNING_TASK}", ["Training", "Accuracy", "AUC"], rows)


def run(data: Path) -> list[str]:
    """The cheapest parts come first. It has no targets."""
    experiment = Experiment(data, Ledger("forum_paper", own_architecture().base))
    with one_thread():
        for kind in COPIES:
            experiment.compare(kind)
            if kind != "bert":
                experiment.curves(kind)
        experiment.real_bert()
    return []


@cache
def _split(data: Path, name: str) -> tuple[Labelled, Labelled]:
    task = Labelled.read(data, name, "train")
    distinct = task.take(task.sample(MOST_ROWS // 2, MOST_ROWS // 2))
    each = int(min(distinct.positive.sum(), (~distinct.positive).sum()))
    balanced = distinct.take(distinct.sample(each, each))
    tested = assign_folds(balanced.positive, balanced.groups, folds=4, seed=0) == 0
    return balanced.take(np.flatnonzero(~tested)), balanced.take(np.flatnonzero(tested))


def _measure(train: Labelled, test: Labelled, kind: str, setup: Setup) -> Record:
    posts, weights = without_starter(train.texts), np.ones(len(train.texts))
    model = LEARNERS[kind].fit(posts, train.positive, weights, reason="task", setup=setup)
    log_odds = model.log_odds(without_starter(test.texts))
    return {
        "accuracy": round(accuracy(test.positive, log_odds, threshold=0), 4),
        "auc": round(auc(test.positive, log_odds), 4),
    }
