"""Build a starter folder: train its encoders, then stack their signals."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from mlcore.encoder.architecture import Architecture, Source
from mlcore.encoder.folder import read_description
from mlcore.encoder.settings import Settings
from mlcore.encoder.training import train
from mlcore.encoder.weights import save_encoder
from mlcore.starter.manifest import Manifest
from mlcore.starter.recipe.concern_data import CRISIS, invented_examples
from mlcore.starter.recipe.corpus import draw, for_second_look, independent_pool
from mlcore.starter.recipe.open_data import lot
from mlcore.starter.recipe.pool import Pool
from mlcore.starter.recipe.presets import LARGER, Preset
from mlcore.starter.recipe.stacking import HeldOut, stack
from mlcore.starter.signals import SignalReader

RECORD = "training.json"
CALIBRATION_TEXTS = 240
# A user's file is small, so it needs more steps: small batches, and more epochs.
OWN_SOURCE = Settings(rate=1e-4, batch_tokens=512, max_epochs=8, patience=3)

Report = Callable[[str], None]


def build(preset: Preset, pools: Sequence[Pool], folder: Path, report: Report) -> None:
    """Write a new folder. If it is interrupted, the same call goes on from where it was."""
    for name, architecture in preset.encoders.items():
        _train(architecture, preset.settings, pools, folder / name, report)
    if plan := preset.second_look:
        own = for_second_look(pools)
        _train(LARGER.architecture, LARGER.settings, own, folder / plan.encoder, report)
    report("Fitting the ensemble.")
    reader = SignalReader(folder, list(preset.encoders), plan, progress=report)
    stack(tuple(preset.encoders), plan, HeldOut.read(reader, pools)).write(folder)


def add_source(starter: Path, source: Source, pool: Pool, folder: Path, report: Report) -> None:
    """Write a copy of a starter that has one more encoder, for the source. Needs no public data."""
    manifest = Manifest.read(starter)
    architectures = [read_description(starter / name).architecture for name in manifest.encoders]
    if source.name in {own.name for architecture in architectures for own in architecture.sources}:
        raise ValueError(f"{starter} already has a source named {source.name}. Use another name.")
    architecture = replace(architectures[0], sources=(source,))
    _train(architecture, OWN_SOURCE, [pool], folder / source.name, report)
    for name in manifest.folders:
        shutil.copytree(starter / name, folder / name, dirs_exist_ok=True)
    report("Fitting the ensemble.")
    encoders = (*manifest.encoders, source.name)
    reader = SignalReader(folder, encoders, manifest.second_look, progress=report)
    texts, labels = HeldOut.read(reader, [independent_pool()]).labelled(CRISIS)
    known = len(manifest.ensemble.names)
    worst = [text[manifest.ensemble.log_odds(text[:, :known]).argmax()] for text in texts]
    replace(
        manifest,
        encoders=encoders,
        ensemble=manifest.ensemble.widened(reader.wording, worst).refit(worst, labels),
        reasons={
            slug: own.widened(reader.wording, worst) for slug, own in manifest.reasons.items()
        },
    ).write(folder)


def _train(
    architecture: Architecture,
    settings: Settings,
    pools: Sequence[Pool],
    folder: Path,
    report: Report,
) -> None:
    record = {
        "settings": asdict(settings),
        "rows": {pool.name: [len(pool.training), pool.per_epoch] for pool in pools},
    }
    if (folder / RECORD).exists():
        done = json.loads((folder / RECORD).read_bytes())
        if done | record == done and read_description(folder).architecture == architecture:
            return
    report(f"Training the encoder {folder.name!r} from {architecture.base}.")
    held_out = [example for pool in pools for example in pool.held_out]
    examples = partial(draw, pools, settings.seed)
    network, history = train(architecture, settings, examples, held_out, report)
    shutil.rmtree(folder, ignore_errors=True)
    save_encoder(network, folder, _calibration(), settings.rank)
    (folder / RECORD).write_text(json.dumps(record | {"epochs": history.epochs}, indent=1) + "\n")


def _calibration() -> list[str]:
    """Invented texts, alone and run together into full windows."""
    texts = sorted((text for text, _ in invented_examples()), key=lot)[:CALIBRATION_TEXTS]
    half = CALIBRATION_TEXTS // 2
    return [*texts[:half], " ".join(texts[half:])]
