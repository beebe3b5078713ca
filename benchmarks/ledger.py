"""Keeps each figure as it is measured, so that a long benchmark goes on from where it stopped.

To measure again, delete the file in results/.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).parent / "results"

Record = dict[str, Any]


class Ledger:
    def __init__(self, name: str, conditions: str) -> None:
        """Figures that were measured under other `conditions` are dropped."""
        self.path, self.conditions = RESULTS / f"{name}.json", conditions
        stored = json.loads(self.path.read_bytes()) if self.path.exists() else {}
        self.records: dict[str, Record] = {}
        if stored.get("conditions") == conditions:
            self.records = stored["records"]

    def once(self, key: str, measure: Callable[[], Record]) -> Record:
        if key not in self.records:
            print(f"Measuring {key}", file=sys.stderr)
            self.records[key] = measure()
            content = {"conditions": self.conditions, "records": self.records}
            RESULTS.mkdir(exist_ok=True)
            draft = self.path.with_suffix(".draft")
            draft.write_text(json.dumps(content, indent=1, sort_keys=True) + "\n")
            draft.replace(self.path)
        return self.records[key]
