"""One plain spelling of a text, so that a disguise hides nothing from the model or the rules.

The starter is trained on folded text, so a change here calls for measuring it again.
"""

from mlcore.text.algospeak import translate_algospeak
from mlcore.text.characters import name_emoji, plain_characters
from mlcore.text.disguises import undisguise
from mlcore.text.offsets import Folded

__all__ = ["Folded", "fold"]


def fold(text: str) -> Folded:
    """The text in lower case and plain words, with its line breaks and punctuation."""
    return name_emoji(translate_algospeak(undisguise(plain_characters(text))))
