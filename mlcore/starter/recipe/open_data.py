"""Read the public data sets' training rows."""

import gzip
import hashlib
import json
import re
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# Other tasks' rows serve as harmless examples, but only those in which none of these occurs.
_RISK = re.compile(
    r"suicid|\bkms\b|\bkys\b|kill|\bdie\b|\bdying|\bdead\b|\bdeath|\bend (it|my)|alive|\blive\b"
    r"|self.?(harm|injur)|\b(cut|cutting|hurt|hurting|harm|hang) (my|your)|overdos|\bpills|starv"
    r"|anorexi|bulimi|purg|abus|molest|\brap(e|ed|ing)\b|assault|\b(hits?|beats?|touched) me"
    r"|murder|\bstab|\bshoot|\bgun|threat|hopeless|give up|go on\b|goodbye|disappear|burden",
    re.IGNORECASE,
)


def read_open(data: Path, name: str, split: str = "train") -> list[Row]:
    """The rows in a fixed order that looks random, so that any first part is a fair sample."""
    with gzip.open(data / "open" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if row["split"] == split]
    return sorted(rows, key=lambda row: lot(f"order {row['id']}"))


def lot(key: str) -> float:
    """A number from 0 to 1 that looks random and depends on nothing but the key."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:6]) / 2**48


def has_risk_words(text: str) -> bool:
    return _RISK.search(text) is not None


def word_count(text: str) -> int:
    return len(text.split())
