"""Reads texts with the starters that a version stands on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Self

from mlcore.assessment import ModelUnavailable, Reading
from mlcore.starter.model import Starter, fingerprint
from mlcore.version import FLOORED, Footing
from mlcore.version_folder import starter_folder

Progress = Callable[[str], None]

_KEPT_OPEN = 2
_open: dict[tuple[str, int | None], Starter] = {}
_opening = Lock()


@dataclass(frozen=True)
class Reader:
    starter: Starter
    floor: Starter
    """The shipped starter also reads beneath one that an admin added, which so misses no more."""

    @classmethod
    def load(
        cls,
        root: Path,
        footing: Footing,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Self:
        def kept(name: str) -> Starter:
            folder = starter_folder(root, name)
            if not folder.is_dir() or fingerprint(folder) != name:
                raise ModelUnavailable(
                    f"The starter in {folder} is missing or damaged. Restore it from a backup, "
                    "or run `heed models add`."
                )
            return open_starter(folder, threads=threads, progress=progress)

        starter = kept(footing.starter)
        return cls(starter, starter if footing.floor == footing.starter else kept(footing.floor))

    def read(self, texts: Sequence[str]) -> list[Reading]:
        readings = self.starter.read(texts)
        if self.floor is self.starter:
            return readings
        return list(map(_on_floor, readings, self.floor.read(texts)))


def open_starter(
    folder: Path, *, threads: int | None = None, progress: Progress | None = None
) -> Starter:
    """Shared by content, so that a promotion costs neither a reload nor a second copy in memory."""
    key = (fingerprint(folder), threads)
    with _opening:
        starter = _open.pop(key, None) or Starter.load(folder, threads=threads, progress=progress)
        _open[key] = starter
        for stale in list(_open)[:-_KEPT_OPEN]:
            del _open[stale]
    return starter


def _on_floor(reading: Reading, floor: Reading) -> Reading:
    taken = {
        slug: score
        for slug, score in floor.reasons.items()
        if slug not in reading.reasons or (slug in FLOORED and score > reading.reasons[slug])
    }
    higher = floor if floor.disturbing > reading.disturbing else reading
    marked = [p for p in floor.passages if p.reason in FLOORED or p.reason in taken]
    return replace(
        reading,
        reasons=reading.reasons | taken,
        disturbing=higher.disturbing,
        raised_by=higher.raised_by,
        unread=reading.unread or floor.unread,
        passages=tuple(dict.fromkeys([*reading.passages, *marked])),
    )
