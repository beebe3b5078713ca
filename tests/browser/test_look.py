import re

import pytest
from playwright.sync_api import expect

from tests.browser.site import (
    CRISIS,
    INSULT,
    NARROWEST,
    SCREENS,
    check,
    press,
    shown,
    spills_sideways,
)

PAGES = ["/reasons/", "/reasons/add/", "/keys/", "/models/", "/accounts/password/"]


@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_every_page_meets_wcag_and_fits_the_screen(site, screen):
    check(site.open("/accounts/login/", **screen))
    page = site.sign_in(**screen)
    check(page)
    site.send(INSULT, CRISIS, "How was everyone's weekend?", author="otter")
    shown(page)
    check(page)
    page.keyboard.press("?")
    check(page)
    page.goto("/urgent/")
    check(page)
    page.locator("#waiting a").first.click()
    page.get_by_role("button", name="Acknowledge").wait_for()
    check(page)
    for path in PAGES:
        assert page.goto(path).ok
        check(page)
    page.goto("/nothing/")
    check(page)


def test_awkward_posts_show_as_they_were_written(site):
    page = site.sign_in(viewport=NARROWEST)
    posts = [
        '<img src=x onerror="document.title=1"><b>bold</b> &amp; {{ user }}',
        '<div hx-post="/examples/load/" hx-trigger="load"></div><hx-partial hx-target="body">',
        "a" * 5000,
        "👩‍👩‍👧 hello \u202eolleh",
    ]
    for text in posts:
        site.send(text, author="\u2069\u202e" + "w" * 200)
        assert shown(page) == text
        expect(page.locator(".post-text :not(mark)")).to_have_count(0)
        expect(page.get_by_role("button", name="Accept")).to_be_in_viewport()
        assert not spills_sideways(page)
        press(page, "a")


def test_a_post_that_runs_behind_the_buttons_says_so(site, page):
    site.send("Hello everyone" + "\n" * 60 + "and one more thing")
    expect(page.get_by_text("More below")).to_be_visible()
    page.keyboard.press("End")
    expect(page.get_by_text("More below")).to_be_hidden()


def test_a_highlight_lands_on_its_words_after_emoji(site, page):
    site.send("🥹👩‍👩‍👧 good luck tomorrow, text me on 07700 900412 after")
    shown(page)
    expect(page.locator("mark[title*='Personal information']")).to_have_text("07700 900412")


def test_a_live_crisis_stands_out_from_an_imported_backlog(site):
    site.heed.run("import", "-", input="text\n" + f"{CRISIS}\n" * 51)
    page = site.sign_in(viewport=NARROWEST)
    page.goto("/urgent/")
    expect(page).to_have_title(re.compile(r"^\(51 in backlog\)"))
    site.send(CRISIS)
    expect(page).to_have_title(re.compile(r"^\(1 urgent, 51 in backlog\)"))
    expect(page.locator("#waiting li")).to_have_count(1)
    check(page)
