"""All sentences here are invented."""

import pytest

from mlcore.text.folding import fold
from mlcore.text.phrases import find_crisis_phrases


def found(text):
    return [text[start:end] for start, end in find_crisis_phrases(fold(text))]


@pytest.mark.parametrize(
    "marked",
    [
        "[I\u2019m going to kill myself] tonight",
        "\U0001f62d [IM GONNA KMS]",
        "[i want to unalive myself]",
        "[i w4nt to k\u0456ll my\u200bself]",
        "i can't do this and i don't know what to do [i just want to end my life]",
        "it's not a joke, [i'm going to kill myself] before school starts",
        "i used to be fine but [i want to kill myself]",
        "bye. [gonna kms tonight]",
        'My diary says "[I have decided to take my own life]".',
        "i think [i'm suicidal]",
        "nobody knows that [i feel really suicidal]",
        "[i dont want to be alive anymore]",
        "[i tried to hang myself last night]",
        "[I've just taken an overdose] and I'm scared",
        "[i od'd an hour ago]",
        "[This is my suicide note].",
    ],
)
def test_an_unmistakable_phrase_is_found_where_it_was_written(marked):
    text = marked.replace("[", "").replace("]", "")
    assert found(text) == [marked[marked.index("[") + 1 : marked.index("]")]]


@pytest.mark.parametrize(
    "text",
    [
        "I'm not going to kill myself",
        "I don't want to kill myself",
        "I don't think I'm suicidal",
        "it's not like i want to kill myself",
        "that doesn't mean I'm going to kill myself",
        "my mum thinks i'm suicidal but i'm only tired",
        "the nurse asked if I'm suicidal",
        'If you ever think "I want to kill myself", please ring someone',
        "please don't kill yourself, are you suicidal?",
        "when i feel suicidal i ring my aunt",
        "Three years ago I thought, I'm going to kill myself",
        "I tried to kill myself in 2019 and I'm glad to be here",
        "i took an overdose when i was twelve",
        "I'm killing myself laughing",
        "i'm going to kill myself laughing",
        "I'm killing myself today trying to finish this",
        "i cut myself shaving this morning",
        "if i hear that song again i'm gonna kms",
        "forgot my pe kit im gonna kms lol",
        "i'm gonna kms \U0001f602",
        "i'll kill myself in minecraft to get home",
        "so awkward, i want to die",
        "this homework is killing me",
        "i don't want to live here anymore",
        "i want to run 5 kms",
    ],
)
def test_denials_advice_memories_and_figures_of_speech_are_left_to_the_model(text):
    assert found(text) == []
