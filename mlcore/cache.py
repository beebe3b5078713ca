"""Where files that can be derived again are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("HEED_CACHE_DIR") or user_cache_path("heed")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
