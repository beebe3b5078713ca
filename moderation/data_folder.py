"""The private folder that holds an install's database, secret key and model versions."""

import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def open_data_folder(folder: Path) -> str:
    """Make the folder if need be, and return the secret key that it keeps."""
    key_file = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with set_up_lock(folder):
            # A folder that the user made may be open to others. SQLite's side files copy this mode.
            for private in (key_file, database_file(folder)):
                if not private.exists():
                    private.touch(mode=0o600)
            if not key_file.stat().st_size:
                key_file.write_text(secrets.token_urlsafe(50))
            return key_file.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Heed cannot keep its data in {folder}: {error.strerror}. "
            "Set HEED_DATA_DIR to a folder that you can write to."
        ) from error


def database_file(folder: Path) -> Path:
    return folder / "heed.sqlite3"


def set_up_lock(folder: Path) -> FileLock:
    """Held while setting up, since two commands may start together on an empty folder."""
    return FileLock(folder / "set-up.lock")
