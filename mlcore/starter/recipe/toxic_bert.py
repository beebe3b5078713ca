"""unitary/toxic-bert: a teacher for the starter's toxicity head, and the peer in benchmarks."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from mlcore.assessment import Floats
from mlcore.cache import cache_folder
from mlcore.encoder.hardware import best_device, fast_dtype

NAME = "unitary/toxic-bert"
BATCH = 16
SAVE_EVERY = 1024


class ToxicBert:
    def __init__(self, device: torch.device, dtype: torch.dtype) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(NAME)
        self.model = AutoModelForSequenceClassification.from_pretrained(NAME, dtype=dtype)
        self.model.to(device).eval()

    @torch.inference_mode()
    def predict(self, texts: Sequence[str]) -> Floats:
        """Jigsaw's six probabilities for each text's first 512 tokens, in length-sorted batches."""
        ids = self.tokenizer(list(texts), truncation=True, max_length=512)["input_ids"]
        order = np.argsort([len(row) for row in ids])
        result = np.zeros((len(texts), 6), dtype=np.float32)
        for start in range(0, len(order), BATCH):
            rows = order[start : start + BATCH]
            batch = self.tokenizer.pad({"input_ids": [ids[i] for i in rows]}, return_tensors="pt")
            logits = self.model(**batch.to(self.model.device)).logits
            result[rows] = logits.float().sigmoid().cpu().numpy()
        return result


def toxic_bert_scores(texts: Sequence[str]) -> Floats:
    """As `ToxicBert.predict`, but saved as it goes, so that no text is ever scored twice."""
    path = cache_folder("recipe") / "toxic-bert.jsonl"
    path.touch()
    known = dict(json.loads(line) for line in path.read_text().splitlines())
    missing = sorted({text for text in texts if _key(text) not in known}, key=len)
    if missing:
        device = best_device()
        model = ToxicBert(device, fast_dtype(device))
        starts = range(0, len(missing), SAVE_EVERY)
        for start in track(starts, f"Asking {NAME}", console=Console(stderr=True)):
            part = missing[start : start + SAVE_EVERY]
            new = dict(zip(map(_key, part), model.predict(part).tolist(), strict=True))
            with path.open("a") as file:
                file.write("".join(json.dumps(entry) + "\n" for entry in new.items()))
            known |= new
    return np.array([known[_key(text)] for text in texts], dtype=np.float32).reshape(-1, 6)


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
