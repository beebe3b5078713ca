"""Keyed hashes of texts. Without the install's key, none confirms a guess at what was written."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

from moderation.models import Install, Split

_NOT_A_WORD = re.compile(r"[\W_]+")
_ONE_CHECK_ITEM_IN = 5


@dataclass(frozen=True)
class Hasher:
    key: bytes

    @classmethod
    def of_install(cls) -> "Hasher":
        return cls(bytes.fromhex(Install.objects.get().hash_key))

    def digest(self, text: str) -> str:
        """Equal for the same text. A spreadsheet that rewrites line ends has not edited it."""
        data = text.replace("\r\n", "\n").encode()
        return hashlib.blake2b(data, key=self.key, digest_size=16).hexdigest()

    def likeness(self, text: str) -> str:
        """Equal for duplicates."""
        return self.digest(duplicate_key(text))


def duplicate_key(text: str) -> str:
    """The text without its case, spacing and punctuation."""
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", text).casefold()) or text


def split_of(group: str) -> Split:
    return Split.LEARN if int(group, 16) % _ONE_CHECK_ITEM_IN else Split.CHECK
