"""Heed's own settings, on a throw-away data folder and a file database."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="heed-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["HEED_DATA_DIR"] = _folder
os.environ.pop("HEED_PUBLIC_URL", None)

from moderation.settings import *  # noqa: E402, F403
from moderation.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # In memory, SQLite locks differently, and the tests of races would prove nothing.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
