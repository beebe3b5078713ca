"""The files of a stored encoder."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mlcore.encoder.architecture import Architecture

DESCRIPTION = "encoder.json"
WEIGHTS = "weights.safetensors"
# Derived from those two on first use, and kept in the cache.
GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class Description:
    architecture: Architecture
    base_checksum: str
    calibration: list[str]


def read_description(folder: Path) -> Description:
    data = json.loads((folder / DESCRIPTION).read_bytes())
    return Description(**data | {"architecture": Architecture.from_json(data["architecture"])})


def content_hash(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
