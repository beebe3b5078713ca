"""The shipped starter's small encoder, which `bert` and `lstm` start from."""

from dataclasses import replace
from pathlib import Path

from mlcore.encoder.architecture import Architecture
from mlcore.encoder.base_model import base_folder
from mlcore.encoder.folder import read_description
from mlcore.starter.manifest import Manifest
from mlcore.starter.model import SHIPPED


def own_encoder() -> Path:
    return SHIPPED / Manifest.read(SHIPPED).encoders[0]


def own_architecture() -> Architecture:
    return read_description(own_encoder()).architecture


def on_disk(architecture: Architecture) -> Architecture:
    """With its base model as a folder, wherever this install keeps or fetches that."""
    return replace(architecture, base=str(base_folder(architecture)), revision=None)
