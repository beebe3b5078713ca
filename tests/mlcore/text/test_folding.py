"""All sentences here are invented."""

import random

import pytest

from mlcore.text.folding import fold


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("I WANT TO DIE", "i want to die"),
        ("Caf\u00e9 nai\u0308ve \u0130", "cafe naive i"),
        ("\uff4b\uff49\uff4c\uff4c \U0001d41d\U0001d422\U0001d41e", "kill die"),
        ("\U0001f17a\U0001f178\U0001f17b\U0001f17b \u24d3\u24d8\u24d4", "kill die"),
        ("sui\u200bci\u00adde \u202enote\u202c", "suicide note"),
        ("k\u0336i\u0336l\u0336l\u0336", "kill"),
        ("\u201cI\u2019m done\u201d", '"i\'m done"'),
        ("k\u0456ll mys\u0435lf", "kill myself"),
        ("\u0406 want to d\u03b9e", "i want to die"),
        ("\u039dO \u0397OPE", "no hope"),
        ("\u1d0b\u026a\u029f\u029f \u1d0d\u1d07", "kill me"),
        ("k1ll su1c1de $elf h@rm d!e!", "kill suicide self harm die!"),
        ("w4nt t0 d13, ki11 mys3lf", "want to die, kill myself"),
        ("not h4ppy, 5uicidal", "not happy, suicidal"),
        ("i want to k i l l myself", "i want to kill myself"),
        ("k i l l m y s e l f", "kill myself"),
        ("w a n t  t o  d i e!", "want  to  die!"),
        ("gonna k.m.s.", "gonna kill myself."),
        ("s-u-i-c-i-d-e or d. i. e", "suicide or die"),
        ("k 1 l l and d ! e", "kill and die"),
        ("diiiiie pleaseeee killllll kiiill", "die please kill kill"),
        ("sooooo coooool", "so cool"),
        ("s*icide k*ll r*pe f*ck f*** sh*t", "suicide kill rape fuck fuck shit"),
        ("**k1ll**", "**kill**"),
        ("you &amp; me &lt;3 &#39;ok&#x27; &amp;gt;", "you & me <3 'ok' >"),
        ("might KMS", "might kill myself"),
        ("i want 2 kms", "i want 2 kill myself"),
        ("just kys", "just kill yourself"),
        ("unalive myself", "kill myself"),
        ("wish i was unalive", "wish i was dead"),
        ("i want to un-alive", "i want to die"),
        ("s3w3rslide, sewer slide", "suicide, suicide"),
        ("s/h again, my sh scars", "self harm again, my self harm scars"),
        ("she OD\u2019d", "she overdosed"),
        ("self h4rm", "self harm"),
        ("bye\U0001f62d\U0001f62d\U0001f62dall", "bye loudly crying face all"),
        ("\U0001f52a\U0001f48a", "knife pill"),
        ("\U0001f44d\U0001f3fd \u2764\ufe0f", "thumbs up sign red heart"),
        ("d\x00ie\ud83d", "die"),
    ],
)
def test_a_disguise_folds_to_plain_words(written, plain):
    assert fold(written).text == plain


@pytest.mark.parametrize(
    "text",
    [
        "my 2nd ps5, 10mg b4 4pm, covid19, help!",
        "1st 3rd 4th 5am 1am 1m 100% $5 mp3s gr8 l8r h2o some1 go4it",
        "i ran 5 kms, then 10kms, a few kms more",
        "stop!please wait!! no!",
        "*hugs* **help me** 2*3 a*",
        "y r u a fan of the u.s.a, e.g. 1 3 4 5",
        "sam@school.example.com @sam #sad www.example.com/run.sh",
        "first line\n\nsecond line\r\n\tthird... r&b; at&t",
        "\u043f\u0440\u0438\u0432\u0435\u0442, \u043a\u0430\u043a \u0434\u0435\u043b\u0430 ok",
        "",
    ],
)
def test_ordinary_writing_is_left_alone(text):
    assert fold(text).text == text


@pytest.mark.parametrize(
    ("before", "written", "plain"),
    [
        ("\U0001f62d\U0001f62d &amp; ", "KMS", "kill myself"),
        ("\u200b\u200bsooooo ", "k.i.l.l", "kill"),
        ("\ufb01ne\u2026 ", "sui\u200bcide", "suicide"),
        ("kys ", "\U0001f52a", "knife"),
    ],
)
def test_a_span_points_at_what_was_written(before, written, plain):
    text = f"{before}{written} tonight"
    folded = fold(text)
    at = folded.text.rindex(plain)
    start, end = folded.span(at, at + len(plain))
    assert text[start:end] == written


PIECES = [
    *"ab1!*. \n'&;\x00\ud800\u200b\u0301\u0130\u00df\ufb03\ufdfa\u0456\ud55c\U0001f62d\U0001f3fd",
    *["kms", "k i l l", "&amp;", "&#0;", "&#x130;", "sooooo", "s*icide", "OD'd", "\u1e9e"],
]


@pytest.mark.parametrize("seed", range(5))
def test_spans_stay_in_order_and_find_their_word_in_any_text(seed):
    chance = random.Random(seed)
    for _ in range(300):
        left, right = ("".join(chance.choices(PIECES, k=chance.randrange(12))) for _ in "lr")
        text = f"{left} Marker {right}"
        folded = fold(text)
        folded.text.encode()
        spans = [folded.span(at, at + 1) for at in range(len(folded.text))]
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert spans == sorted(spans)
        at = folded.text.index("marker")
        assert folded.span(at, at + 6) == (len(left) + 1, len(left) + 7)


def test_an_empty_span_stays_empty():
    assert fold("").span(0, 0) == (0, 0)
    assert fold("kms now").span(12, 12) == (4, 4)
