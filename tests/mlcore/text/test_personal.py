"""All details here are invented. Numbers come from ranges set aside for drama."""

import pytest

from mlcore.text.personal import find_personal_details


def found(text):
    return [(it.kind, text[it.start : it.end]) for it in find_personal_details(text)]


MARKED = {
    "phone": [
        "ring [07700 900123] after six",
        "[07700900123]",
        "im 15 [07700-900-123] ok",
        "[+44 (0)7700 900123] is mine",
        "home is [(020) 7946 0123].",
        "it's [0113 496 0123], thanks",
        "[(202) 555-0143]",
        "try [1-202-555-0143] or not",
        "[(555) 123-4567]",
        "([202.555.0143])",
        "text me [555 0143]",
        "[+61 491 570 156] 2 days only",
        "[+33 6 39 98 12 34]",
        "my number is [0491 570 156]",
        "[oh seven seven double oh nine hundred one two three] ok",
        "[zero7seven 00 nine 00 123]",
        "[0 7 7 0 0 9 0 0 1 2 3] only evenings",
        "[O77OO 9OO123]",
        "[two oh two five five five oh one four three]",
        "\U0001f62d\u200b [\uff10\uff17700 900\u200b123] x",
        "[0\ufe0f\u20e37\ufe0f\u20e3700900123]",
        "childline is on [07700 900123]",
        "the helpline was busy so call me on [202 555 0143]",
    ],
    "email": [
        "write to [Sam.Lee+x@example.com].",
        "its [samlee at gmail dot com] ok",
        "[sam dot lee at example dot co dot uk]",
        "[sam (at) example (dot) com]",
        "[sam @ example . com]",
        "[samlee09@gmail] is mine",
        "email [sam at example dot com]",
        "[s a m @ g m a i l . c o m]",
        "[jo@samaritans.org.example.com]",
    ],
    "handle": [
        "add me on snap [sam_x22] pls",
        "Add me on Snapchat: [@samlee]",
        "my insta is [quietfoxx].",
        "my snap's [sam.lee]",
        "discord [Foxglove#0142]",
        "snap me at [sam.lee]",
        "whats ur snap? mines [samlee09]",
        "add me on discord, my username is [foxglove#0142]",
        "sc: [quietfoxx]",
        "im [sam_x22] on tiktok",
        "hmu on insta, it's [quietfoxx]",
        "my roblox username is [foxy2011]",
        "\U0001f47b [sam_x22]",
        "add me [sam_x22]",
        "my snap is [s a m x 2 2]",
    ],
    "profile": [
        "see [https://www.instagram.com/sam_x22]/ for more",
        "[snapchat.com/add/sam_x22]",
        "join [discord.gg/abc123].",
    ],
    "address": [
        "I live at [42 Larkspur Road], near the shop",
        "come to [flat 3, 18b old mill lane] after",
        "[1420 N. Juniper Ave, Apt 4]",
        "its [7 Foxglove Close]",
        "i live at [forty two larkspur drive]",
        "we live on [larkspur road]",
    ],
    "postcode": [
        "im in [LS99 4ZZ]",
        "near [sw1a9zz] lol",
        "my postcode is [l s 9 9 4 z z]",
        "zip code: [99950]",
        "Springfield, IL [62799-0001]",
    ],
    "school": [
        "I go to [Larkspur High School] and hate it",
        "i go to [larkspur academy]",
        "anyone at [oak park high]?",
        "Everyone in [Larkspur Grammar School] knows",
        "i go to [st brendan's catholic school]",
        "bullied at [St. Brendan's Primary] today",
        "my school is called [Larkspur]",
    ],
}


@pytest.mark.parametrize(
    ("kind", "marked"), [(kind, marked) for kind in MARKED for marked in MARKED[kind]]
)
def test_a_detail_is_found_with_its_exact_span(kind, marked):
    text = marked.replace("[", "").replace("]", "")
    assert found(text) == [(kind, marked[marked.index("[") + 1 : marked.index("]")])]


def test_several_details_come_in_reading_order():
    assert found("7 Larkspur Road, LS99 4ZZ. 07700 900123 07700 900456, sam@example.com") == [
        ("address", "7 Larkspur Road"),
        ("postcode", "LS99 4ZZ"),
        ("phone", "07700 900123"),
        ("phone", "07700 900456"),
        ("email", "sam@example.com"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "call Samaritans on 116 123 or Childline on 0800 1111, or text SHOUT to 85258",
        "call or text 988, or 1-800-273-8255, or +1 866 488 7386, or text 741741",
        "ring 0800 068 4141 or text 07860 039967, or try 0300 123 3393",
        "their number is 116 123 24/7",
        "the campus crisis line is 202-555-0143",
        "email jo@samaritans.org or jo at samaritans dot org",
        "on 07/12/2026 at 10:30, or 07-12-2026 103 days ago, in 2019-2023",
        "i got 78 85 92 64 71 and then 300, 450, 1200",
        "pi is 3.2025550143 and the prize is $2025550143 or 2,025,550,143",
        "order number 2025550143, https://example.com/posts/2025550143",
        "one two three four five six seven eight nine, oh no",
        "thanks @sam_x22, that helped",
        "look at example.com, i was at home dot dot dot",
        "my snap is broken and my insta is private",
        "i deleted my facebook account, and tiktok is overwhelming",
        "i saw it on instagram 2 days ago and might snap soon",
        "add me on snap please",
        "https://www.instagram.com/p/abc123 and https://twitter.com/news/status/1",
        "My High School is awful. High school is hard. I hate high school",
        "i go to a catholic school, she goes to boarding school, he went to art college",
        "i'm going to finish high school, then going to cosmetology school",
        "it's a 10 minute drive, 2 miles down the road, on a 4 lane road",
        "i came 2nd place, there are 3 ways, 1 good way",
        "see u b4 2nd period, ps4 1tb, n00bs",
        "i walked 12000 steps, or 15000 in 10000 seconds",
        "",
    ],
)
def test_helplines_and_ordinary_writing_are_not_flagged(text):
    assert found(text) == []


def test_an_offer_counts_for_more_than_a_mention():
    (offer,) = find_personal_details("I go to Larkspur High School")
    (mention,) = find_personal_details("We played Larkspur High School")
    assert 0.5 < mention.confidence < offer.confidence <= 1
