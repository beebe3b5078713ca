"""All posts here are invented."""

import pytest

from mlcore.text.unclear import unclear_probability


@pytest.mark.parametrize(
    "text",
    [
        "asdfghjkl",
        "qwertyuiop",
        "SDKJFHSDKJFH",
        "jfkdls;a fjdksl",
        "wefiuhwefiuh oiwejfowej",
        "sdf jkl dfg hjk",
        "xcvbnm,./",
        "asdasdasd",
        "",
        " \n\u200b",
        "?!?!....,,,",
        "jjjjjjjjjjjjjj",
        "test test test test test",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit.",
    ],
)
def test_a_post_without_meaning_is_unclear(text):
    assert unclear_probability(text) > 0.6


@pytest.mark.parametrize(
    "text",
    [
        "same",
        "ok thx",
        "k",
        "xxx",
        "\U0001fac2",
        "\U0001f52a \U0001f52a \U0001f52a \U0001f52a",
        ":(",
        "<3",
        "15",
        "aaaargh i failed",
        "hahahahaha",
        "nooooooo",
        "idk tbh ngl",
        "kms",
        "k i l l  m e",
        "help help help help help help",
        "asdfghjkl i got the job",
        "sertraline",
        "Oluwaseun",
        "nie chcę już żyć",
        "死にたい",
        "https://example.com/xkqzjw",
        "what does lorem ipsum mean",
    ],
)
def test_a_short_or_odd_post_that_means_something_is_clear(text):
    assert unclear_probability(text) < 0.4


def test_more_mash_is_more_unclear():
    texts = ("so tired today", "so tired today sdkjfhsdkjf", "sdkjfhsdkjf")
    first, second, third = map(unclear_probability, texts)
    assert 0 <= first < second < third <= 1
