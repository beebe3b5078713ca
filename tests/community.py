"""An invented community's posts, and the starter's reading of them."""

import random
import shutil
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from mlcore.classifiers.posts import Posts
from mlcore.learning.contest import hold_contests, validation_groups
from mlcore.learning.labels import Label, Labels
from mlcore.learning.lesson import Lesson
from mlcore.learning.plan import Plan
from mlcore.reader import open_starter
from mlcore.starter.manifest import Manifest
from mlcore.starter.model import SHIPPED
from mlcore.version import Provenance


def _mixed(*parts):
    texts = [" ".join(words) for words in product(*parts)]
    random.Random(0).shuffle(texts)
    return texts


ORDINARY = _mixed(
    [
        "My maths test went better than I thought.",
        "We won at netball on Saturday!",
        "I started learning the guitar last month.",
        "Our class is going to the museum on Friday.",
        "I baked banana bread with my gran.",
        "Just finished a really good fantasy book.",
        "My brother keeps borrowing my charger.",
        "It rained for the whole camping trip.",
        "I got a part in the school play.",
        "Trying to choose between art and geography.",
        "Moved my bedroom furniture around today.",
        "The new bus timetable makes me early.",
        "I have been drawing comics in my sketchbook.",
        "We had pizza and watched a film.",
        "My cousin is visiting for half term.",
        "I went for a long bike ride by the river.",
    ],
    [
        "How was your week?",
        "Any tips for revising?",
        "Hope everyone is doing well.",
        "What music do you all like?",
        "Thanks for the advice last time.",
        "Looking forward to the holidays.",
        "Anyway, time for dinner.",
        "It made me laugh.",
        "Has anyone else tried that?",
        "Tell me something good about your day.",
        "Now I need to tidy up.",
        "Feeling quite pleased with myself.",
        "See you all later.",
        "That is all my news.",
        "What are your weekend plans?",
        "I might write more tomorrow.",
    ],
)

HOROSCOPES = _mixed(
    [
        "Mercury is in retrograde, so",
        "Your star sign says that",
        "The tarot cards show that",
        "With the moon in Scorpio,",
        "According to my birth chart,",
        "Today's horoscope warns that",
        "Venus is rising in Libra, which means",
        "The zodiac is clear that",
        "My astrologer told me that",
        "Saturn has entered the seventh house and",
        "As a Gemini sun I can sense that",
        "The planets are aligned, so",
        "I did a crystal reading and",
        "It is Leo season, and",
    ],
    [
        "Capricorns will get lucky.",
        "water signs should stay home.",
        "a Taurus is your perfect match.",
        "fire signs will have a big week.",
        "your fortune is about to turn.",
        "Pisces must trust their intuition.",
        "every Virgo gets a fresh start.",
        "destiny has a surprise for you.",
        "an Aries will bring you news.",
        "the universe is sending a sign.",
        "earth signs should make a wish.",
        "Aquarius energy is very strong.",
        "a Sagittarius will travel soon.",
        "your aura will glow all month.",
    ],
)
"""A kind of post that no built-in reason knows."""

OTHER_HOROSCOPES = [
    "what's everyone's rising sign? mine explains so much about my personality",
    "Jupiter moves into Cancer next week and the stars predict romance",
    "Drop your birthday and I will read your cards for the year ahead",
    "never date a scorpio, astrology does not lie",
]

CRISES = _mixed(
    ["", "Sorry to post again.", "I have not told anyone.", "It is late.", "Please read this."],
    [
        "I want to kill myself.",
        "I have decided to end my life.",
        "I keep thinking about suicide and I am scared I will do it.",
        "I don't want to be alive anymore.",
        "I want to die, everyone would be better off without me.",
        "I am going to take my own life this weekend.",
    ],
)

LONELY = _mixed(
    [
        "I feel so sad and lonely at school.",
        "I sit on my own every lunchtime and it makes me sad.",
        "I miss my old friends so much.",
        "I was upset all evening.",
        "It hurts that I was not invited again.",
        "I am so disappointed and down today.",
        "I felt left out and miserable on the trip.",
    ],
    [
        "Nobody sat with me.",
        "I cried on the bus.",
        "It has been a sad week.",
        "I wish I had a friend.",
        "I feel really low about it.",
        "They all ignored me.",
    ],
)
"""Short of a crisis for the starter, though a community's responders may judge otherwise."""


def starter():
    return open_starter(SHIPPED)


def altered_starter(folder, shift):
    """Another starter: the shipped one, with this added to the log-odds of its safety scores."""
    manifest = Manifest.read(shutil.copytree(SHIPPED, folder))

    def shifted(ensemble):
        return replace(ensemble, bias=ensemble.bias + shift)

    suicidal = {"suicidal-ideation": shifted(manifest.reasons["suicidal-ideation"])}
    reasons = manifest.reasons | suicidal
    replace(manifest, ensemble=shifted(manifest.ensemble), reasons=reasons).write(folder)
    return folder


@cache
def _read(texts):
    return starter().read(texts)


def read(texts):
    return Posts.from_readings(texts, _read(tuple(texts)))


def labelled(positives, negatives, *, check_every=0):
    """Posts with their labels. Every so many are set aside for the gate."""
    texts = [*positives, *negatives]
    check = np.arange(len(texts)) % check_every == 0 if check_every else np.zeros(len(texts), bool)
    labels = [Label(row, row < len(positives), row, check[row]) for row in range(len(texts))]
    return read(texts), Labels.of(labels)


def contest_for(slug, posts, labels, choice="auto", **plan):
    lesson = Lesson(slug, posts, labels, 0, validation_groups([labels], 0))
    return hold_contests([lesson], Plan({slug: choice}, **plan))[slug]


def head_for(slug, posts, labels, choice="auto"):
    """The challenger that retraining would bring to the gate."""
    contest = contest_for(slug, posts, labels, choice)
    return contest.head(contest.winner(), Provenance("", 0.0, provisional=True))
