"""Read the measuring tasks, and score texts as a user does."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlcore.rows import parse_label, read_rows

HEED = Path(sys.executable).with_name("heed")
INVENTED = Path(__file__).parent / "invented"

Score = dict[str, Any]


@dataclass(frozen=True)
class Task:
    texts: list[str]
    labels: list[int]


def read_task(data: Path, name: str) -> Task:
    path = data / "tasks" / f"{name}.dev.jsonl"
    rows = [row.values for row in read_rows(path, required=["text", "label"])]
    return Task(
        [row["text"] for row in rows],
        [parse_label(row["label"]) for row in rows],
    )


def heed_score(texts: Sequence[str]) -> list[Score]:
    """The lines that `heed score` prints in a new install."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "texts.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        environment = os.environ | {"HEED_DATA_DIR": str(Path(folder) / "data"), "DATABASE_URL": ""}
        output = subprocess.check_output([HEED, "score", path], env=environment)
    return [json.loads(line) for line in output.splitlines()]
