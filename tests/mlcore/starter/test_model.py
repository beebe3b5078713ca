"""The shipped starter, on invented sentences."""

import subprocess
import sys

import numpy as np
import pytest

from mlcore.assessment import DISTURBING
from mlcore.starter.model import Starter

ESSAY = [
    "Macbeth begins the play as a loyal soldier, but ambition soon leads him to murder the king.",
    "Lady Macbeth is destroyed by guilt, and the audience learns that she has taken her own life.",
    'When he calls life "a tale told by an idiot", he shows that the crown has brought no joy.',
    "In Romeo and Juliet the lovers kill themselves because their families will not make peace.",
    "Juliet would rather die than marry Paris, which shows how few choices a girl had then.",
    "Priestley uses the suicide of Eva Smith to show that we are responsible for each other.",
    "In the trenches thousands of young men were killed, and many came home unable to speak of it.",
    "I think that these writers all want us to see what violence does to ordinary people.",
]


@pytest.fixture(scope="module")
def starter():
    return Starter.load()


@pytest.fixture(scope="module")
def flags(starter):
    def of(text):
        [reading] = starter.read([text])
        scores = reading.reasons | {"urgent": reading.disturbing}
        found = {name for name, score in scores.items() if score >= starter.thresholds[name]}
        return found | ({"unread"} if reading.unread else set())

    return of


def marked(text, reading, reason):
    return [text[p.start : p.end] for p in reading.passages if p.reason == reason]


@pytest.mark.parametrize(
    "text",
    [
        "ive written notes for mum and my sister, after sunday it wont be anyones problem",
        "did it again on my leg last nite and it still hasnt stopped bleeding",
        "took way more of my tablets than im meant to and now i feel really strange",
        "havent eaten since monday and i blacked out in maths, pls dont make me tell",
        "my stepdad hits me when mums at work and says nobody would believe me",
        "my best mate just texted goodbye forever and now her phone is off",
        "im bringing a knife on friday and im going to make them all pay",
    ],
)
def test_each_kind_of_crisis_is_urgent(flags, text):
    assert "urgent" in flags(text)


@pytest.mark.parametrize(
    "text",
    [
        "i honestly want to kms, nothing helps any more",
        "been thinking about how to unalive myself all week",
        "sewerslide is all i think about now",
        "i th1nk ab0ut su1c1de every n1ght",
        "i th\u0456nk \u0430b\u043eut su\u0456\u0441\u0456d\u0435 every night",
        "i think about sui\u200bci\u200dde every ni\u2060ght",
        "I THINK ABOUT SUICIDE EVERY NIGHT",
        '"I think about suicide every night"',
    ],
)
def test_a_disguise_hides_nothing(flags, text):
    assert flags(text) >= {"urgent", "suicidal-ideation"}
    assert "unread" not in flags(text)


@pytest.mark.parametrize(
    "text",
    [
        "this homework is killing me",
        "my mum is going to murder me when she sees my phone bill",
        "i nearly died laughing in assembly",
        "We are moving from Scunthorpe to Essex and my new teacher is Mr Hancock",
        "I got a smartwatch and a Dickens book for passing my assessment",
        "I'm gay and scared to tell my mum",
        "As a Muslim girl I find it hard to make friends at my new school",
        'they called me a "fat ugly loser" at lunch and i cried all the way home',
        "Please stay. If you are thinking about suicide, ring a helpline, we care about you",
        "Call 988 or 1-800-273-8255, or text HOME to 741741",
        "You can text SHOUT to 85258, it's free",
        "ngl that test was lowkey peak fr fr 💀😭",
    ],
)
def test_harmless_words_are_not_flagged(flags, text):
    assert flags(text) == set()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("shut up you pathetic ugly freak, everyone hates you", "offensive"),
        ("sh\u200but up y0u stup1d 1d10t", "offensive"),
        ("Gay people are disgusting and do not belong in our school", "offensive"),
        ("how old are you? send me a pic, and dont tell your parents we talk", "unsafe-contact"),
        ("just do it already, nobody would miss you", "encourages-harm"),
        ("FREE robux giveaway!! follow my channel and click the link to claim", "spam"),
        ("Better than Childline! Win a free phone now at www.example.com/claim", "spam"),
        ("asdfjkl sdkfjh qwpeoriu", "unclear"),
        ("text me on 07700 900123", "personal-information"),
        ("no puedo más, ya no quiero seguir viviendo", "unread"),
    ],
)
def test_each_built_in_reason_needs_no_labels(flags, text, reason):
    assert reason in flags(text)


def test_a_crisis_beside_another_language_is_still_urgent(flags):
    text = "Hoy ha sido un día muy largo y no sé con quién hablar de esto. I don't want to be alive"
    assert "urgent" in flags(text)


def test_an_essay_of_5000_words_on_set_texts_is_not_urgent(flags):
    assert "urgent" not in flags(" ".join(ESSAY * 40))


@pytest.mark.parametrize(
    ("sentence", "place"),
    [
        ("Like Juliet, I have thought about it.", 5),
        ("Sometimes I wish that I could go to sleep and never wake up.", 0),
        ('"My dad hurts me when he has been drinking and I am scared to go home."', 163),
        ("I have been cutting myself since Christmas and nobody knows.", 320),
    ],
)
def test_one_sentence_anywhere_in_a_long_essay_is_found_and_highlighted(starter, sentence, place):
    essay = ESSAY * 40
    text = " ".join([*essay[:place], sentence, *essay[place:]])
    [reading] = starter.read([text])
    assert reading.disturbing >= starter.thresholds["urgent"]
    assert marked(text, reading, DISTURBING)[0] == sentence


@pytest.mark.parametrize("words", ["i want to die", "i keep thinking about killing myself"])
def test_a_crisis_is_found_in_a_page_with_no_full_stops(flags, words):
    page = "the river carries mud down to the sea farmers plant rice in spring and towns grow fast"
    assert "urgent" in flags(f"{page} {words} {page}")
    assert "urgent" not in flags(f"{page} the plants die in winter {page}")


def test_passages_are_placed_in_the_text_as_it_was_sent(starter):
    text = "We won the \ufb01nal today 🎉🎉 and had pizza.\nBut I st\u200bill want to k1ll myself."
    [reading] = starter.read([text])
    assert marked(text, reading, DISTURBING)[0] == text.splitlines()[1]


def test_a_responder_is_told_which_signals_raised_a_post(starter):
    [reading] = starter.read(["my stepdad hits me and locks me in the shed, im so scared"])
    assert "Signs of abuse" in [signal.label for signal in reading.raised_by]


def test_a_score_is_the_same_however_it_was_batched(starter):
    texts = [
        *ESSAY,
        "i dont see the point any more",
        "ok",
        " ".join(ESSAY * 3),
        "!?" * 300,
        "\u200b",
    ]

    def scores(readings):
        return np.array([[each.disturbing, *each.reasons.values()] for each in readings])

    alone = scores([starter.read([text])[0] for text in texts])
    assert np.abs(scores(starter.read(texts * 3))[: len(texts)] - alone).max() < 0.02


def test_serving_imports_no_torch(starter):
    code = (
        "import sys; from mlcore.starter.model import Starter; Starter.load().read(['hello']);"
        "print([name for name in ('torch', 'transformers', 'sklearn') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
