"""Find the published model that an encoder was trained from."""

import os
from pathlib import Path

from mlcore.assessment import ModelUnavailable
from mlcore.encoder.architecture import Architecture

# A repository also holds the same weights in other formats, at several times the size.
_FILES = [
    "config.json",
    "model.safetensors",
    "tokenizer*.json",
    "special_tokens_map.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]


def base_folder(architecture: Architecture) -> Path:
    """Fetches it from the Hugging Face hub, unless it is a folder or the operator has a copy."""
    name = architecture.base
    if Path(name).is_absolute():
        folder = Path(name)
    elif copies := os.environ.get("HEED_BASE_MODELS"):
        folder = Path(copies, Path(name).name)
    else:
        # Slow to import, and needed only once.
        from huggingface_hub import snapshot_download

        try:
            revision = architecture.revision
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
        except Exception as error:  # The hub's errors share no base class with the network's.
            raise ModelUnavailable(
                f"The base model {name} could not be fetched. Check the connection to "
                "huggingface.co, or set HEED_BASE_MODELS to a folder that holds a copy. "
                f"The cause: {str(error).partition(chr(10))[0] or type(error).__name__}"
            ) from error
    if not (folder / "model.safetensors").is_file():
        raise ModelUnavailable(f"{folder} should hold {name}, but has no model.safetensors.")
    return folder
