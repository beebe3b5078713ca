"""How long a retraining takes with 22,000 decisions and six reasons, once the posts are read."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.labelled import TASKS, Labelled
from benchmarks.ledger import Ledger, Record
from benchmarks.report import Figure
from mlcore.learning.experiment import read_posts
from mlcore.learning.labels import Label, Labels
from mlcore.learning.plan import Plan
from mlcore.learning.retraining import Retraining
from mlcore.starter.model import Starter
from mlcore.version import Footing, Version

DECISIONS = 22_000
REJECTED = {
    "suicidal_teen": 453,
    "offensive_tweets": 400,
    "rule_stress": 353,
    "rule_legal_advice": 225,
    "rule_spam": 225,
    "suicidal_level": 109,
}
"""About the forum paper's counts."""


def retraining_figures(data: Path, ledger: Ledger) -> list[Figure]:
    quick = ledger.once("large community, quick", partial(_apart, data, Plan(quick_only=True)))
    full = ledger.once("large community, full", partial(_apart, data, Plan()))
    return [
        Figure("Quick heads", "seconds", quick["seconds"], at_most=30),
        Figure("A full run", "minutes", full["seconds"] / 60, at_most=15),
        Figure("A full run", "peak GB, with its child process", full["gigabytes"], at_most=3),
    ]


def _apart(data: Path, plan: Plan) -> Record:
    """In a process of its own, whose peak memory is then the run's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_retrain, data, plan).result()


def _retrain(data: Path, plan: Plan) -> Record:
    texts, labels = _community(data)
    starter = Starter.load()
    posts = read_posts(starter.read, texts)
    bare = Version(Footing(starter.fingerprint, starter.fingerprint))
    start = time.perf_counter()
    _, report = Retraining(bare, posts, starter.ensemble, {}, plan=plan).run(labels)
    seconds = time.perf_counter() - start
    whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    peak = sum(resource.getrusage(who).ru_maxrss for who in whose)
    return {
        "seconds": round(seconds, 1),
        "gigabytes": round(peak / (1e9 if sys.platform == "darwin" else 1e6), 2),
        "kinds": {finding.slug: finding.kind for finding in report.findings},
    }


def _community(data: Path) -> tuple[list[str], dict[str, Labels]]:
    """Each reason's posts come from one task, and the accepted posts from all of them."""
    tasks = {name: Labelled.read(data, name, "train") for name in (*TASKS, "offensive_wiki")}
    fine = [task.texts[row] for task in tasks.values() for row in np.flatnonzero(~task.positive)]
    texts = fine[: DECISIONS - sum(REJECTED.values())]
    accepts = [Label(row, False, row, check=row % 5 == 0) for row in range(len(texts))]
    labels = {}
    for name, count in REJECTED.items():
        first = len(texts)
        texts += tasks[name].take(tasks[name].sample(count, 0)).texts
        rejections = [Label(row, True, row, check=row % 5 == 0) for row in range(first, len(texts))]
        labels[name] = Labels.of(accepts + rejections)
    return texts, labels
