import html
import re

import pytest

from moderation.models import Item
from tests.posts import post


def pieces(page):
    """The post as shown: (text, the reasons in its highlight's title) for each run."""
    body = re.search(r"hx-ignore>(.*?)</div>", page, re.DOTALL)[1]
    runs = re.findall(r'<mark [^>]*title="([^"]*)">([^<]*)</mark>|([^<]+)', body)
    return [(html.unescape(marked or plain), title) for title, marked, plain in runs]


def test_overlapping_passages_show_every_letter_once(visit, moderator):
    passages = [("offensive", 2, 6), ("spam", 4, 8), ("spam", 5, 7), ("spam", 9, 99)]
    post("0123456789", {"offensive": 0.99, "spam": 0.98}, passages=passages)
    assert pieces(visit(moderator).get("/").text) == [
        ("01", ""),
        ("23", "Offensive"),
        ("4", "Offensive, Spam"),
        ("5", "Offensive, Spam"),
        ("6", "Spam"),
        ("7", "Spam"),
        ("8", ""),
        ("9", "Spam"),
    ]


def test_a_passage_with_a_low_score_is_not_highlighted(visit, moderator):
    passages = [("offensive", 0, 4), ("disturbing", 5, 8)]
    post("Nice day", {"offensive": 0.001}, disturbing=0.001, passages=passages)
    assert pieces(visit(moderator).get("/").text) == [("Nice day", "")]


@pytest.mark.parametrize(
    "before",
    [
        "<script>alert(1)</script> &amp; </div>",
        '<hx-partial hx-target="body">{{ user }}</hx-partial>',
        "👩‍👩‍👧 🥹 \u202eback to front",
        "a" * 5000,
        "one\n\n  two\t",
    ],
    ids=["html", "htmx", "emoji", "long word", "spaces"],
)
def test_any_text_stays_text_with_its_highlight_in_place(visit, moderator, before):
    start = len(before)
    post(f"{before}<b>fool</b>!", {"offensive": 0.9}, passages=[("offensive", start, start + 11)])
    shown = pieces(visit(moderator).get("/").text)
    assert shown == [(before, ""), ("<b>fool</b>", "Offensive"), ("!", "")]


def test_a_long_post_says_so_and_links_to_its_passage(visit, moderator):
    review = post("word " * 1000 + "fool", {"offensive": 0.9}, passages=[("offensive", 5000, 5004)])
    page = visit(moderator).get("/").text
    assert "Long post" in page
    assert f'href="#at-{review.revision_id}-5000"' in page
    assert f'<mark id="at-{review.revision_id}-5000"' in page


@pytest.mark.parametrize(
    ("link", "is_shown"),
    [("https://example.org/1", True), ("javascript:alert(1)", False), ("//example.org", False)],
)
def test_only_a_web_address_becomes_a_link(visit, moderator, link, is_shown):
    post()
    Item.objects.update(link=link)
    assert (link in visit(moderator).get("/").text) == is_shown
