"""Vary examples, so that the model learns what is said and not how or where."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from mlcore.encoder.architecture import Example
from mlcore.starter.recipe.sources import CONCERN, CONDUCT, KIND
from mlcore.text.sentences import split_sentences

_ANYWHERE = {*CONCERN.outputs, *KIND.outputs, *CONDUCT.outputs} - {"conduct:unclear"}
_LONG_WORD = re.compile(r"[A-Za-z]{4,}")


def retype(example: Example, chance: random.Random) -> Example:
    """The same message as a hastier person would type it."""
    text = example.text
    if chance.random() < 0.25:
        text = re.sub(r"['\u2019]", "", text)
    if chance.random() < 0.2:
        text = re.sub(r"[.,!?](?=\s|$)", "", text)
    elif text[-1].isalpha() and chance.random() < 0.3:
        text += "."
    if chance.random() < 0.3:
        text = _LONG_WORD.sub(lambda word: _mistype(word[0], chance), text)
    if chance.random() < 0.03:
        text = f'"{text}"'
    return replace(example, text=text)


def mention(example: Example, chance: random.Random) -> Example:
    """Only the set of rude tweets has mentions, which would otherwise look rude themselves."""
    if chance.random() < 0.08:
        return replace(example, text="@user " * chance.choice([1, 1, 2, 4]) + example.text)
    return example


def plant(hosts: Sequence[Example], example: Example, chance: random.Random) -> Example:
    """The example between two sentences of a harmless text, with its place as the evidence."""
    host = chance.choice(hosts)
    place = chance.choice([0, *(end for _, end in split_sentences(host.text))])
    text = retype(example, chance).text.strip()
    if text[-1:].isalpha() and chance.random() < 0.7:
        text += "."
    before = host.text[:place] + " "
    targets = {
        output: value
        for output, value in example.targets.items()
        if output in _ANYWHERE and host.targets.get(output) == 0
    }
    evidence = (len(before), len(before) + len(text))
    return Example(f"{before}{text} {host.text[place:]}", targets, evidence)


def _mistype(word: str, chance: random.Random) -> str:
    if chance.random() > 0.1:
        return word
    at = chance.randrange(1, len(word) - 1)
    swapped, doubled = word[at + 1] + word[at], word[at] + word[at : at + 2]
    return word[:at] + chance.choice([swapped, doubled, word[at + 1]]) + word[at + 2 :]
