"""The one trainer, on a tiny BERT and invented sentences about pets and weather."""

import random
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from mlcore.assessment import ModelUnavailable
from mlcore.encoder.architecture import Architecture, Example, Source
from mlcore.encoder.network import Network, load_windower
from mlcore.encoder.serving import Encoder
from mlcore.encoder.settings import Settings
from mlcore.encoder.training import train
from mlcore.encoder.weights import load_network, save_encoder
from mlcore.encoder.windows import collate
from tests.tiny_model import save_tiny_bert

PETS = Source("pets", "multi-label", {"cat": "A cat", "dog": "A dog"}, anywhere=True)
SKY = Source("sky", "classification", {"rain": "Rain", "sun": "Sun", "snow": "Snow"})
HEAT = Source("heat", "regression", {"level": "Heat"})
QUICK = Settings(rate=5e-3, batch_tokens=256, max_epochs=4, freeze_words=False)


def examples(seed, count=240):
    """Each row has the labels of one source only, as the real sets do."""
    chance = random.Random(seed)
    rows = []
    for _ in range(count):
        pet, sky = chance.choice(["cat", "dog", "bus"]), chance.choice(list(SKY.labels))
        targets = chance.choice(
            [
                {f"pets:{label}": float(label == pet) for label in PETS.labels},
                {f"sky:{label}": float(label == sky) for label in SKY.labels},
                {"heat:level": {"snow": -1.0, "rain": 0.0, "sun": 1.0}[sky]},
            ]
        )
        rows.append(Example(f"Today there was {sky}. Later we saw a {pet}.", targets))
    return rows


HELD_OUT = examples("held out", 90)
TEXTS = [example.text for example in HELD_OUT]


@pytest.fixture(scope="module")
def architecture(tmp_path_factory):
    return Architecture(save_tiny_bert(tmp_path_factory.mktemp("base")), (PETS, SKY, HEAT))


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HEED_CACHE_DIR", str(tmp_path / "cache"))


@torch.inference_mode()
def logits(network):
    documents = load_windower(network.architecture).documents(TEXTS)
    batch = collate([window for document in documents for window in document.windows])
    return network(*map(torch.from_numpy, vars(batch).values()))[1]


def test_one_encoder_learns_three_formulations_and_serves_them_in_int8(architecture, tmp_path):
    settings = replace(QUICK, max_epochs=10, patience=10)
    network, history = train(architecture, settings, examples, HELD_OUT)
    assert min(history.epochs[-1].values()) > 0.9
    save_encoder(network, tmp_path / "encoder", TEXTS)
    encoder = Encoder(tmp_path / "encoder", "int8", None)
    _, signals = encoder.run(
        encoder.windower.documents(["Today there was sun. Later we saw a dog."])
    )
    cat, dog, rain, sun, snow, heat = signals.max(axis=0)
    assert dog > 0.5 > cat
    assert sun > 0.5 and rain + sun + snow == pytest.approx(1)
    assert heat > 0.5


def test_training_stops_when_patience_runs_out_and_keeps_the_best_epoch(architecture):
    def worse_and_worse(epoch):
        rows = examples(epoch)
        wrong = random.Random(0).sample([row.text for row in rows], len(rows))
        return rows if epoch < 2 else [replace(r, text=t) for r, t in zip(rows, wrong, strict=True)]

    settings = replace(QUICK, decay_rate=False, max_epochs=20, patience=2)
    network, history = train(architecture, settings, worse_and_worse, HELD_OUT)
    best = len(history.scores) - 2
    assert history.scores[best - 1] == max(history.scores) and best < 18
    short, _ = train(architecture, replace(settings, max_epochs=best), worse_and_worse, HELD_OUT)
    assert torch.equal(logits(network), logits(short))


def test_an_interrupted_run_goes_on_to_the_same_model(architecture):
    def interrupt(message):
        if message.startswith("Epoch 2"):
            raise KeyboardInterrupt

    whole, _ = train(architecture, QUICK, examples, HELD_OUT)
    with pytest.raises(KeyboardInterrupt):
        train(architecture, QUICK, examples, HELD_OUT, interrupt)
    messages = []
    resumed, _ = train(architecture, QUICK, examples, HELD_OUT, messages.append)
    assert messages[0].startswith("Epoch 3")
    assert torch.equal(logits(whole), logits(resumed))


@pytest.mark.parametrize("rank", [0, 4])
def test_only_the_change_is_stored_and_it_gives_the_same_model(architecture, tmp_path, rank):
    settings = replace(QUICK, rank=rank, freeze_words=True, max_epochs=2)
    network, _ = train(architecture, settings, examples, HELD_OUT)
    save_encoder(network, tmp_path / "encoder", TEXTS, rank)
    base = Path(architecture.base)
    assert torch.allclose(
        logits(load_network(tmp_path / "encoder", base)), logits(network), atol=0.03
    )
    stored = (tmp_path / "encoder" / "weights.safetensors").stat().st_size
    assert stored < (base / "model.safetensors").stat().st_size / 20


def test_another_base_model_under_the_same_name_is_refused(architecture, tmp_path):
    network = Network(architecture)
    save_encoder(network, tmp_path / "encoder", TEXTS)
    network.body.embeddings.word_embeddings.weight.data[100] += 1
    network.body.save_pretrained(tmp_path / "other")
    with pytest.raises(ModelUnavailable, match="not those that this model was trained from"):
        load_network(tmp_path / "encoder", tmp_path / "other")
