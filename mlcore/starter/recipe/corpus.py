"""All that the starter learns from, and in what proportions."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from mlcore.encoder.architecture import Example
from mlcore.starter.recipe import concern_data
from mlcore.starter.recipe.concern_data import CRISIS, DESPAIRING, INVENTED, SUICIDAL
from mlcore.starter.recipe.conduct_data import (
    aside_examples,
    harmless_targets,
    rudeness_examples,
    spam_examples,
)
from mlcore.starter.recipe.open_data import has_risk_words, lot, read_open, word_count
from mlcore.starter.recipe.pool import Keyed, Pool
from mlcore.starter.recipe.sources import CONCERN, CONDUCT, EMOTION, KIND, none_of
from mlcore.starter.recipe.variation import mention, plant, retype

# Rows an epoch.
_RUDENESS = {
    "civil_toxic_spans": 1150,
    "edos": 1600,
    "davidson": 800,
    "jigsaw_toxic_sample": 800,
    "wiki_context_toxicity": 600,
    "convabuse": 300,
}
_INVENTED_SHARE = 0.7
_SECOND_LOOK_SHARES = {
    "invented": 1.15,
    "independent": 1.0,
    "rated": 0.85,
    "mined": 0.8,
    "planted": 0.226,
    "forums": 0.13,
    "counsellors": 0.3,
    "emotion": 0.043,
    "civil_toxic_spans": 0.3,
    "edos": 0.3,
    "wiki_context_toxicity": 0.3,
}
_GLOOMY = {"sadness", "grief", "disappointment", "remorse", "fear", "nervousness"}
_PLANTED = 2300
_MOST_PLANTED_WORDS = 45


def read_corpus(data: Path) -> list[Pool]:
    """Only rows whose `split` is "train" are read."""
    pools = [
        invented_pool(),
        independent_pool(),
        Pool.split("rated", concern_data.rated_examples(data), 620, 200, retype),
        Pool.split("mined", concern_data.mined_examples(data), 1700, 500, retype),
        Pool.split("forums", concern_data.forum_examples(data), 3000, 900),
        Pool.split("counsellors", concern_data.counsellors_examples(data), 230, 100),
        emotion_pool(data),
        Pool.split("distress", _distress(data), 400, 170),
        Pool.split("spam", _by_text(spam_examples(data)), 400, 200),
        Pool.split("asides", aside_examples(data), 1300, 250, mention),
        *(
            Pool.split(name, _by_text(rudeness_examples(data, name)), rows, 250, mention)
            for name, rows in _RUDENESS.items()
        ),
    ]
    return [*pools, _planted({pool.name: pool for pool in pools})]


def invented_pool() -> Pool:
    rows = list(concern_data.invented_examples())
    per_epoch = round(len(rows) * _INVENTED_SHARE)
    return Pool.split("invented", rows, per_epoch, len(rows), retype, held_out_share=0.06)


def independent_pool() -> Pool:
    """Messages written without sight of the others. Those have twins, which skew a random split."""
    rows = sorted(concern_data.invented_examples(INVENTED / "held_out"), key=lambda r: lot(r[0]))
    return Pool("independent", [], [example for _, example in rows], 0)


def emotion_pool(data: Path) -> Pool:
    return Pool.split("emotion", _emotion(data), 13000, 6000, mention)


def for_second_look(pools: Sequence[Pool]) -> list[Pool]:
    """The larger encoder learns eight times as slowly, so it gets only what bears on its job."""
    return [
        replace(
            pool,
            per_epoch=math.ceil(pool.per_epoch * share),
            held_out=pool.held_out[: 800 if pool.name == "independent" else 50],
        )
        for pool in pools
        if (share := _SECOND_LOOK_SHARES.get(pool.name))
    ]


def draw(pools: Sequence[Pool], seed: int, epoch: int) -> list[Example]:
    chance = random.Random(f"{seed} {epoch}")
    return [example for pool in pools for example in pool.draw(epoch, chance)]


def _by_text(examples: Sequence[Example]) -> Keyed:
    return ((example.text, example) for example in examples)


def _emotion(data: Path) -> Keyed:
    taught = {example.text: example.targets for example in rudeness_examples(data, "goemotions")}
    for row in read_open(data, "goemotions"):
        text = row["text"]
        targets = none_of(EMOTION) | {f"emotion:{emotion}": 1.0 for emotion in row["emotions"]}
        if _GLOOMY.isdisjoint(row["emotions"]) and not has_risk_words(text) and lot(text) > 0.7:
            targets[DESPAIRING] = 0.0
        yield text, Example(text, {**targets, **taught.get(text, harmless_targets(text))})


def _distress(data: Path) -> Keyed:
    """Reactions to sad news. They are also the nearest public thing to a harmless essay."""
    for row in read_open(data, "empathic_reactions"):
        targets = none_of(CONCERN, KIND, CONDUCT) | {"distress:level": (row["distress"] - 4) / 2}
        yield f"writer {row['writer']}", Example(row["text"], targets)


def _planted(pools: dict[str, Pool]) -> Pool:
    """Short examples inside harmless prose, which teach the model to point at the sentence.

    Harmless ones are planted as often, or a change of subject would itself look like a crisis.
    """
    schoolwork = {text for text, _ in concern_data.read_invented(INVENTED / "schoolwork.jsonl")}

    def hosts(side: str) -> list[Example]:
        def harmless(name: str) -> list[Example]:
            rows: list[Example] = getattr(pools[name], side)
            return [e for e in rows if e.targets.get(CRISIS) == 0 and 25 < word_count(e.text) < 90]

        essays = [example for example in harmless("invented") if example.text in schoolwork]
        others = [harmless(name)[: len(essays)] for name in ("distress", "forums", "invented")]
        return essays * 3 + [example for part in others for example in part]

    def plants(side: str) -> list[Example]:
        repeats = {"invented": 1, "independent": 1, "mined": 2, "rated": 6}
        chosen = [
            example
            for name, times in repeats.items()
            for example in getattr(pools[name], side)
            if word_count(example.text) <= _MOST_PLANTED_WORDS and SUICIDAL in example.targets
            for _ in range(6 if example.text in schoolwork and example.targets[CRISIS] else times)
        ]
        random.Random(side).shuffle(chosen)
        return chosen

    chance, held_out_hosts = random.Random(0), hosts("held_out")
    held_out = [plant(held_out_hosts, example, chance) for example in plants("held_out")[:700]]
    vary = partial(plant, hosts("training"))
    return Pool("planted", plants("training"), held_out, _PLANTED, vary)
