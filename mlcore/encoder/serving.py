"""Run a stored encoder on the CPU through ONNX Runtime."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import Literal

import numpy as np
import onnxruntime
from filelock import FileLock
from tokenizers import Tokenizer

from mlcore.assessment import Floats, ModelUnavailable
from mlcore.cache import cache_folder
from mlcore.encoder.architecture import columns
from mlcore.encoder.base_model import base_folder
from mlcore.encoder.folder import (
    DESCRIPTION,
    GRAPH,
    TOKENIZER,
    WEIGHTS,
    content_hash,
    read_description,
)
from mlcore.encoder.overflow import int8_overflows
from mlcore.encoder.windows import Document, Windower, by_document, by_token_budget, collate

Precision = Literal["int8", "float32"]

# Raise this when the same weights should be derived differently.
DERIVATION = 2
# Larger batches hold more padding and leave the processor's cache, so they are slower.
BATCH_TOKENS = 256
# Ctrl-C reaches the child too. It should just end, also while it is still importing torch.
_EXPORT = (
    "import runpy, signal; signal.signal(signal.SIGINT, signal.SIG_DFL); "
    "runpy.run_module('mlcore.encoder.export', run_name='__main__')"
)


class Encoder:
    """Each call runs on its caller's thread alone, and calls may overlap."""

    def __init__(
        self, folder: Path, precision: Precision, progress: Callable[[str], None] | None
    ) -> None:
        self.architecture = read_description(folder).architecture
        key = content_hash([folder / DESCRIPTION, folder / WEIGHTS])
        derived = cache_folder("serving") / f"{key}-{precision}-{DERIVATION}"
        with FileLock(derived.with_suffix(".lock")):
            if not derived.exists():
                if progress:
                    progress(f"Fetching {self.architecture.base} and preparing it, once only.")
                _derive(folder, base_folder(self.architecture), derived, precision)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            if int8_overflows(derived):
                options.add_session_config_entry("session.x64quantprecision", "1")
            self.windower = Windower(Tokenizer.from_file(str(derived / TOKENIZER)))
            self.session = onnxruntime.InferenceSession(
                derived / GRAPH,
                options,
                providers=["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],
            )
        except Exception as error:  # Both libraries raise bare exceptions.
            shutil.rmtree(derived, ignore_errors=True)
            raise ModelUnavailable(
                f"The cached model in {derived} was damaged. The next try makes it again."
            ) from error

    def highest(self, texts: Sequence[str]) -> list[Floats]:
        """For each text, every signal's highest value among its sentences."""
        if not texts:
            return []
        documents = self.windower.documents(texts)
        return [own.max(axis=0) for own in by_document(self.run(documents)[1], documents)]

    def run(self, documents: Sequence[Document]) -> tuple[Floats, Floats]:
        """A vector, and the sources' signals, for each sentence of all the documents in turn."""
        windows = [window for document in documents for window in document.windows]
        starts = np.cumsum([0, *(len(window.sentences) for window in windows)])
        vectors, logits, places = [], [], []
        for group in by_token_budget(range(len(windows)), lambda i: [windows[i]], BATCH_TOKENS):
            batch = collate([windows[i] for i in group])
            outputs = self.session.run(None, vars(batch))
            present = batch.pool.any(axis=2)
            vectors.append(outputs[0][present])
            logits.append(outputs[1][present])
            places += [place for i in group for place in range(starts[i], starts[i + 1])]
        order = np.argsort(places)
        ordered = np.concatenate(logits)[order]
        signals = [s.signals(ordered[:, part]) for s, part in columns(self.architecture.sources)]
        return np.concatenate(vectors)[order], np.concatenate(signals, axis=1)


def _derive(folder: Path, base: Path, derived: Path, precision: Precision) -> None:
    # A child that outlives a killed parent must not write into the next attempt's folder.
    draft = Path(mkdtemp(dir=derived.parent, prefix="draft-"))
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", _EXPORT, folder, base, draft, precision],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if child.returncode:
            raise ModelUnavailable(
                child.stdout.strip()
                or f"Preparing the model stopped with status {child.returncode}. "
                "It needs about 3 GB of free memory."
            )
        draft.rename(derived)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
