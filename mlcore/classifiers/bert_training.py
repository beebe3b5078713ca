"""Fine-tunes `bert` with the starter's trainer. Only training imports this, and with it torch."""

import json
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from transformers import AutoTokenizer

from mlcore.assessment import ModelUnavailable
from mlcore.augment.copies import with_copies
from mlcore.cache import cache_folder
from mlcore.classifiers.bert import Task, TunedEncoder
from mlcore.classifiers.drawing import draw_rows
from mlcore.classifiers.own_encoder import on_disk, own_architecture, own_encoder
from mlcore.classifiers.protocol import Setup
from mlcore.encoder.architecture import Architecture, Example, Source
from mlcore.encoder.folder import DESCRIPTION, read_description
from mlcore.encoder.hardware import best_device, fast_dtype
from mlcore.encoder.network import hush_transformers, load_windower
from mlcore.encoder.settings import Settings
from mlcore.encoder.training import train
from mlcore.encoder.weights import load_network, save_encoder
from mlcore.evaluation.splits import assign_folds

PAPER_MODEL = "google-bert/bert-base-uncased"
PAPER = Settings(
    rate=2e-5,
    head_rate=2e-5,
    # The trainer batches by tokens: this is the paper's 24 posts of about 45 words.
    batch_tokens=24 * 64,
    body_dropout=0.1,
    max_epochs=1,
)
OWN = Settings(rate=1e-4, head_rate=2e-3, batch_tokens=1024, max_epochs=3)

FEWEST_DRAWN = 64
"""For each reason in an epoch, however little time there is."""
_ABANDONED_AFTER = 24 * 3600
_MOST_HELD_OUT = 300
_TRAINING_SHARE = 0.7
"""Of the time. The rest is for preparing the serving files and for scoring."""


def fine_tune(tasks: Sequence[Task], setup: Setup) -> TunedEncoder:
    """A named model gets the paper's settings. On a CPU the default is the starter's encoder."""
    hush_transformers()
    name = setup.bert_model or (PAPER_MODEL if best_device().type == "cuda" else None)
    labels = {str(column): "" for column in range(len(tasks))}
    sources = (Source("reason", "multi-label", labels, log_odds=True),)
    with _scratch() as scratch:
        if name:
            stored = _named(name, sources)
            start = on_disk(stored)
        else:
            stored = replace(own_architecture(), sources=sources, head_layers=())
            start = _from_starter(on_disk(stored), Path(scratch, "start"))
        settings = replace(PAPER if name else OWN, seed=setup.seed)
        rows = _Rows(tasks, setup.with_share(_TRAINING_SHARE), settings.max_epochs)
        setup.detail("Fine-tuning the encoder")
        with _cache_in(scratch):
            network, _ = train(start, settings, cache(rows.draw), rows.held_out)
        # What is stored is the change from the base model, which any install can fetch.
        network.architecture = on_disk(stored)
        folder = Path(scratch, "tuned")
        save_encoder(network, folder, read_description(own_encoder()).calibration)
        described = json.loads((folder / DESCRIPTION).read_bytes())
        (folder / DESCRIPTION).write_text(json.dumps(described | {"architecture": asdict(stored)}))
        return TunedEncoder.from_folder(folder)


def _scratch() -> TemporaryDirectory[str]:
    """A run that is cancelled leaves some 300 MB behind, which a later one clears away."""
    parent = cache_folder("fine-tuning")
    for left in parent.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - left.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(left, ignore_errors=True)
    return TemporaryDirectory(dir=parent.resolve())


@contextmanager
def _cache_in(folder: str) -> Iterator[None]:
    """The trainer checkpoints into the cache, and ours are never resumed: the labels move on."""
    usual = os.environ.get("HEED_CACHE_DIR", "")
    os.environ["HEED_CACHE_DIR"] = folder
    try:
        yield
    finally:
        os.environ["HEED_CACHE_DIR"] = usual


def _named(name: str, sources: tuple[Source, ...]) -> Architecture:
    folder = Path(name).expanduser()
    base = str(folder.resolve()) if folder.is_dir() else name
    architecture = Architecture(base, sources, pooling="cls")
    try:
        load_windower(on_disk(architecture))
    except (OSError, ValueError) as error:
        raise ModelUnavailable(
            f"The model {architecture.base} could not be opened. Give the name of a BERT-family "
            f"model on huggingface.co, or a folder. The cause: {str(error).splitlines()[0]}"
        ) from error
    return architecture


def _from_starter(architecture: Architecture, folder: Path) -> Architecture:
    """The trainer starts from a base model, so the starter's encoder is laid out as one."""
    load_network(own_encoder(), Path(architecture.base)).body.save_pretrained(folder)
    AutoTokenizer.from_pretrained(architecture.base).save_pretrained(folder)
    return replace(architecture, base=str(folder))


class _Rows:
    """Holds a few rows out to choose the best epoch, and draws as many others as time allows."""

    def __init__(self, tasks: Sequence[Task], setup: Setup, epochs: int) -> None:
        self.setup, self.epochs = setup, epochs
        self.held_out: list[Example] = []
        for column, task in enumerate(tasks):
            folds = max(10, len(task.texts) // _MOST_HELD_OUT)
            held = _first_of_each_kind(task, folds, setup.seed)
            self.held_out += [_example(task, row, column) for row in held]
        # With one epoch there is nothing to choose, and no row need be spared.
        spared = {example.text for example in self.held_out if epochs > 1}
        self.tasks = [self._augmented(task, spared) for task in tasks]
        self.words_a_second = _words_a_second()
        self.last: tuple[float, int] | None = None

    def draw(self, epoch: int) -> list[Example]:
        if self.last:
            began, words = self.last
            self.words_a_second = words / (time.monotonic() - began)
        if epoch:
            self.setup.detail(f"Fine-tuning the encoder: round {epoch + 1} of {self.epochs}")
        affordable = self.words_a_second * self.setup.seconds_left / (self.epochs - epoch)
        wanted = sum(task.weights @ [len(t.split()) + 1 for t in task.texts] for task in self.tasks)
        share = min(1.0, affordable / wanted)

        random = np.random.default_rng([self.setup.seed, epoch])
        # A post that several reasons draw is read once for all of them.
        targets: dict[tuple[str, int], dict[str, float]] = defaultdict(dict)
        for column, task in enumerate(self.tasks):
            count = max(FEWEST_DRAWN, round(share * task.weights.sum()))
            rows, times = np.unique(draw_rows(task.weights, count, random), return_counts=True)
            for row, repeats in zip(rows, times, strict=True):
                for repeat in range(repeats):
                    targets[task.texts[row], repeat] |= _example(task, row, column).targets
        self.last = time.monotonic(), sum(len(text.split()) + 1 for text, _ in targets)
        return [Example(text, own) for (text, _), own in targets.items()]

    def _augmented(self, task: Task, spared: set[str]) -> Task:
        rows = np.flatnonzero([text not in spared for text in task.texts])
        if len(set(task.positive[rows])) < 2:
            rows = np.arange(len(task.texts))
        seen = with_copies([task.texts[row] for row in rows.tolist()], task.recipe, self.setup.seed)
        rows = rows[seen.rows]
        return Task(seen.texts, task.positive[rows], task.weights[rows], task.recipe)


def _first_of_each_kind(task: Task, folds: int, seed: int) -> list[int]:
    held = []
    for rows in (np.flatnonzero(task.positive), np.flatnonzero(~task.positive)):
        fold = assign_folds(task.positive[rows], rows, folds=folds, seed=seed)
        held += rows[fold == 0].tolist()
    return held


def _example(task: Task, row: int, column: int) -> Example:
    return Example(task.texts[row], {f"reason:{column}": float(task.positive[row])})


def _words_a_second() -> float:
    """A cautious guess at the trainer's speed, until an epoch has been timed."""
    device = best_device()
    if device.type == "cuda":
        return 20_000.0
    return torch.get_num_threads() * (1_500.0 if fast_dtype(device) != torch.float32 else 500.0)
