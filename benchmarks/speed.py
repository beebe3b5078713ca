"""Posts a second through `heed score`, against toxic-bert on the same cores in the same run."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from benchmarks.report import Figure, print_figures
from benchmarks.tasks import heed_score, read_task
from mlcore.starter.recipe.toxic_bert import ToxicBert

WORDS = 73
POSTS = 10_000
PEER_POSTS = 256


def run(data: Path) -> list[str]:
    sources = ("suicidal_teen", "rule_stress", "suicidal_forum")
    words = [w for name in sources for text in read_task(data, name).texts for w in text.split()]
    step = (len(words) - WORDS) // POSTS
    posts = [" ".join(words[i * step : i * step + WORDS]) for i in range(POSTS)]

    # Once beforehand, so that neither fetching nor preparing a model is timed.
    heed_score(posts[:1])
    peer = ToxicBert(torch.device("cpu"), torch.float32)
    peer.predict(posts[:16])

    ours = POSTS / _seconds(heed_score, posts)
    theirs = PEER_POSTS / _seconds(peer.predict, posts[:: POSTS // PEER_POSTS][:PEER_POSTS])
    task = f"{POSTS:,} posts of {WORDS} words"
    figures = [
        Figure(task, "`heed score`, start-up included: posts a second", ours),
        Figure(task, "toxic-bert in float32, already loaded: posts a second", theirs),
        Figure(task, "ratio", ours / theirs, at_least=20),
        Figure("One post", "`heed score`: seconds", _seconds(heed_score, posts[:1])),
    ]
    for length in (10_000, 100_000):
        text = " ".join(words)[:length]
        seconds = _seconds(heed_score, [text] * 10)
        figures.append(
            Figure(f"10 texts of {length:,} characters", "`heed score`: seconds", seconds)
        )
    return print_figures("Scoring speed", figures)


def _seconds(score: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    start = time.perf_counter()
    score(texts)
    return time.perf_counter() - start
