"""The files of a version's classifiers, named by content so that what they share is kept once."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import safetensors.numpy
from numpy.typing import NDArray

Tensors = dict[str, NDArray[Any]]
Entry = Mapping[str, Any]
"""JSON that names a classifier's files."""

_WORTH_LINKING = 1_000_000


@dataclass(frozen=True)
class Shelf:
    folder: Path
    versions: Path | None = None
    """The folder of earlier versions. A large file that one of them has is linked, not copied."""

    def put(self, content: bytes, suffix: str) -> str:
        name = _name(content, suffix)
        if not (self.folder / name).exists() and not self._link(name, content):
            (self.folder / name).write_bytes(content)
        return name

    def get(self, name: str) -> bytes:
        path = self.folder / name
        content = path.read_bytes()
        if _name(content, path.suffix) != name:
            raise ValueError(f"{name} does not match its checksum")
        return content

    def put_tensors(self, tensors: Tensors) -> str:
        return self.put(safetensors.numpy.save(tensors), ".safetensors")

    def get_tensors(self, name: str) -> Tensors:
        return safetensors.numpy.load(self.get(name))

    def _link(self, name: str, content: bytes) -> bool:
        if self.versions and len(content) > _WORTH_LINKING:
            for earlier in self.versions.glob(f"*/{name}"):
                with suppress(OSError):  # Not every file system has links.
                    if earlier.read_bytes() == content:
                        (self.folder / name).hardlink_to(earlier)
                        return True
        return False


def _name(content: bytes, suffix: str) -> str:
    return sha256(content).hexdigest()[:32] + suffix
