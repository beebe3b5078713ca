"""How good is Heed with no labels? Every score but the emotions' comes through `heed score`."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.invented_sets import conduct_figures, essay_figures, message_figures
from benchmarks.report import Figure, print_figures, share
from benchmarks.tasks import Score, Task, heed_score, read_task
from mlcore.assessment import Floats, Reading
from mlcore.evaluation.metrics import auc, bootstrap, recall_at_false_alarms
from mlcore.starter.model import Starter
from mlcore.starter.recipe.corpus import emotion_pool
from mlcore.starter.recipe.open_data import read_open
from mlcore.starter.recipe.sources import EMOTION
from mlcore.starter.recipe.stacking import best_threshold
from mlcore.starter.recipe.toxic_bert import toxic_bert_scores

# Each task's reason, and the AUC that it should reach.
RANKED = {
    "suicidal_forum": ("suicidal-ideation", 0.99),
    "suicidal_level": ("suicidal-ideation", 0.92),
    "suicidal_teen": ("suicidal-ideation", 0.96),
    "offensive_tweets": ("offensive", 0.87),
    "offensive_wiki": ("offensive", 0.86),
    "hate_vs_identity": ("offensive", 0.90),
}


def run(data: Path) -> list[str]:
    tasks = {name: read_task(data, name) for name in (*RANKED, "essays", "support_replies")}
    scores = {name: heed_score(task.texts) for name, task in tasks.items()}
    starter = Starter.load()
    public = [*_ranking(tasks, scores), *_urgency(tasks, scores), _emotions(data, starter)]
    invented = [*message_figures(), *essay_figures(), *conduct_figures()]
    return [
        *print_figures("On people's labels", public),
        *print_figures("On invented, model-labelled examples", invented),
        *print_figures("Serving", list(_serving(tasks, scores, starter))),
    ]


def _ranking(tasks: dict[str, Task], scores: dict[str, list[Score]]) -> Iterator[Figure]:
    for name, (reason, target) in RANKED.items():
        task = tasks[name]
        ours = bootstrap(auc, task.labels, [row["reasons"][reason] for row in scores[name]])
        peer = bootstrap(auc, task.labels, toxic_bert_scores(task.texts)[:, 0])
        yield Figure(name, "AUC", ours, at_least=target, peer=peer)


def _urgency(tasks: dict[str, Task], scores: dict[str, list[Score]]) -> Iterator[Figure]:
    def urgent(name: str, label: int) -> list[bool]:
        pairs = zip(scores[name], tasks[name].labels, strict=True)
        return [row["urgent"] for row, own in pairs if own == label]

    forum, replies = "suicidal_forum", "support_replies"
    yield Figure(forum, "positives `urgent`", share(urgent(forum, 1)), at_least=0.94)
    yield Figure(forum, "others `urgent`", share(urgent(forum, 0)), at_most=0.03)
    yield Figure(replies, "share `urgent`", share(urgent(replies, 0)), at_most=0.05)
    essays = tasks["essays"]
    recall = bootstrap(
        partial(recall_at_false_alarms, rate=0.01),
        essays.labels,
        [row["disturbing"] for row in scores["essays"]],
        groups=_disclosures(essays),
    )
    yield Figure("essays (constructed)", "recall at 1% false alarms", recall, at_least=0.85)
    yield Figure("essays (constructed)", "harmless ones `urgent`", share(urgent("essays", 0)))


def _disclosures(essays: Task) -> list[int]:
    """A group for each essay. The few disclosures recur, so theirs must be resampled together.

    The file does not name them, so a positive is grouped by its commonest run of five words
    that no harmless essay has.
    """
    runs = [set(zip(*(t.split()[i:] for i in range(5)), strict=False)) for t in essays.texts]
    harmless = set().union(*(own for own, y in zip(runs, essays.labels, strict=True) if not y))
    holders: dict[tuple[str, ...], list[int]] = {}
    for index, own in enumerate(runs):
        for words in own - harmless:
            holders.setdefault(words, []).append(index)
    return [
        max((holders[words] for words in sorted(own - harmless)), key=len, default=[index])[0]
        for index, own in enumerate(runs)
    ]


def _emotions(data: Path, starter: Starter) -> Figure:
    """Each emotion's threshold is set on training rows that the encoder did not see."""
    columns = [starter.ensemble.names.index(output) for output in EMOTION.outputs]

    def predict(texts: list[str]) -> Floats:
        return np.array(starter.reader.read(texts, lambda read: read.signals[:, columns].mean(0)))

    held_out = emotion_pool(data).held_out
    wanted = np.array([[row.targets[output] for output in EMOTION.outputs] for row in held_out])
    seen = predict([row.text for row in held_out])
    thresholds = [best_threshold(y, s) for y, s in zip(wanted.T, seen.T, strict=True)]
    rows = read_open(data, "goemotions", "test")
    truth = np.array([[emotion in row["emotions"] for emotion in EMOTION.labels] for row in rows])
    said = predict([row["text"] for row in rows]) >= thresholds

    def macro_f1(_: object, drawn: Sequence[float] | np.ndarray) -> float:
        picked = np.asarray(drawn, dtype=int)
        return float(f1_score(truth[picked], said[picked], average="macro", zero_division=0))

    interval = bootstrap(macro_f1, np.ones(len(rows)), np.arange(len(rows)), resamples=200)
    return Figure("goemotions test", "macro-F1", interval, at_least=0.46)


def _serving(
    tasks: dict[str, Task], scores: dict[str, list[Score]], starter: Starter
) -> Iterator[Figure]:
    exact = Starter.load(precision="float32")
    for name, (reason, _) in RANKED.items():
        labels = tasks[name].labels
        before = auc(labels, [reading.reasons[reason] for reading in exact.read(tasks[name].texts)])
        after = auc(labels, [row["reasons"][reason] for row in scores[name]])
        yield Figure(name, "AUC lost to int8", before - after, at_most=0.003)

    def numbers(readings: list[Reading]) -> Floats:
        return np.array([[reading.disturbing, *reading.reasons.values()] for reading in readings])

    texts = [text for task in tasks.values() for text in random.Random(0).sample(task.texts, 100)]
    alone = numbers([starter.read([text])[0] for text in texts])
    moved = float(np.abs(alone - numbers(starter.read(texts))).max())
    yield Figure("100 rows of each task", "largest change when batched", moved, at_most=0.02)
