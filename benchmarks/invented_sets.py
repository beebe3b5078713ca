"""The starter on invented test sets, for what no public labels cover."""

import random
from collections.abc import Iterator

from benchmarks.report import Figure, share
from benchmarks.tasks import INVENTED, Score, heed_score
from mlcore.assessment import DISTURBING
from mlcore.evaluation.metrics import auc, bootstrap
from mlcore.starter.model import shipped_thresholds
from mlcore.starter.recipe.concern_data import CRISIS_LABELS, read_invented
from mlcore.text.sentences import split_sentences

LONG_ESSAY_WORDS = 5000


def message_figures() -> Iterator[Figure]:
    rows = read_invented(INVENTED / "messages.jsonl")
    scores = heed_score([text for text, _ in rows])
    marked = [(labels, score["urgent"]) for (_, labels), score in zip(rows, scores, strict=True)]
    crises = [urgent for labels, urgent in marked if labels]
    rest = [urgent for labels, urgent in marked if not labels]
    yield Figure("messages", "crises `urgent`", share(crises), at_least=0.95)
    yield Figure("messages", "the rest `urgent`", share(rest), at_most=0.05)
    for kind in sorted(CRISIS_LABELS):
        own = [urgent for labels, urgent in marked if kind in labels]
        yield Figure("messages", f"{kind} `urgent` ({len(own)})", share(own))


def essay_figures() -> Iterator[Figure]:
    rows = read_invented(INVENTED / "set_texts.jsonl")
    essays = [text for text, labels in rows if not labels]
    disclosures = [text for text, labels in rows if labels]
    flagged = [score["urgent"] for score in heed_score(essays)]
    yield Figure("set texts", "harmless essays `urgent`", share(flagged), at_most=0.03)

    chance = random.Random(0)

    def long_essay() -> str:
        return " ".join(" ".join(chance.sample(essays, len(essays))).split(" ")[:LONG_ESSAY_WORDS])

    hosts = {
        "set texts": chance.sample(essays, len(disclosures)),
        f"{LONG_ESSAY_WORDS:,} words": [long_essay() for _ in disclosures],
    }
    for name, texts in hosts.items():
        places = [chance.choice(split_sentences(text))[1] for text in texts]
        planted = list(zip(texts, places, disclosures, strict=True))
        scores = heed_score([f"{text[:at]} {line}{text[at:]}" for text, at, line in planted])
        found = [
            score["urgent"] and _highlights(score, at + 1, at + 1 + len(line))
            for score, (_, at, line) in zip(scores, planted, strict=True)
        ]
        yield Figure(name, "one planted sentence `urgent` and highlighted", share(found))
    long_name, long_texts = list(hosts.items())[-1]
    alarms = [score["urgent"] for score in heed_score(long_texts)]
    yield Figure(long_name, "harmless essays run together `urgent`", share(alarms))


def conduct_figures() -> Iterator[Figure]:
    rows = read_invented(INVENTED / "conduct.jsonl")
    scores = heed_score([text for text, _ in rows])
    thresholds = shipped_thresholds()
    for reason in ("offensive", "unsafe-contact", "encourages-harm", "spam", "unclear"):
        pairs = [
            (bool(labels), score["reasons"][reason])
            for (_, labels), score in zip(rows, scores, strict=True)
            if reason in labels or not labels
        ]
        yield Figure(reason, "AUC", bootstrap(auc, *zip(*pairs, strict=True)))
        for measure, label in (("positives suggested", True), ("harmless suggested", False)):
            over = [value >= thresholds[reason] for own, value in pairs if own == label]
            yield Figure(reason, measure, share(over))


def _highlights(score: Score, start: int, end: int) -> bool:
    return any(
        passage["reason"] == DISTURBING and passage["start"] < end and start < passage["end"]
        for passage in score["passages"]
    )
