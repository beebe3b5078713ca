"""A quick look at a text's words, so that a rule can skip the posts that cannot match it."""

from string import ascii_letters

_LOWER_OR_SPACE = bytes(
    ord(chr(code).lower() if chr(code) in ascii_letters else " ") for code in range(256)
)


def ascii_words(text: str) -> list[str]:
    """Every run of ASCII letters, in lower case. Several times faster than a pattern."""
    return text.encode("ascii", "replace").translate(_LOWER_OR_SPACE).decode().split()
