import re

import pytest
from playwright.sync_api import expect

from tests.browser.site import CRISIS, enter_password, press, shown
from tests.community import ORDINARY

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def settle(page):
    """Let any request that a stray key or click has sent come back."""
    shown(page)
    expect(page.locator(".decision.htmx-request")).to_have_count(0)


def test_each_key_decides_and_no_page_is_loaded(site, page):
    posts = site.send(*ORDINARY[:3])
    page.goto("/?order=oldest")
    page.evaluate("window.samePage = true")
    for key in "A8e":
        press(page, key)
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    expect(page.locator("#last")).to_contain_text("escalated")
    assert page.evaluate("window.samePage")
    assert site.statuses(posts) == ["accepted", "rejected", "escalated"]


def test_a_phone_does_it_all_by_touch(site):
    posts = site.send(*ORDINARY[:3])
    page = site.sign_in(**PHONE)
    page.goto("/?order=oldest")
    for text, button in zip(ORDINARY, ["Accept", "Spam", "Escalate"], strict=False):
        expect(page.locator(".post-text")).to_have_text(text)
        shown(page)
        expect(page.locator(".post-text")).to_be_in_viewport()
        page.get_by_role("button", name=re.compile(f"^{button}")).tap()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert site.statuses(posts) == ["accepted", "rejected", "escalated"]


def test_a_held_key_decides_one_post(site, page):
    posts = site.send(*ORDINARY[:3])
    first = shown(page)
    page.keyboard.down("a")
    expect(page.locator(".post-text")).not_to_have_text(first)
    for _ in range(5):
        settle(page)
        page.keyboard.down("a")
    settle(page)
    assert site.statuses(posts).count("accepted") == 1


def test_a_slow_double_click_decides_one_post(site, page):
    posts = site.send(*ORDINARY[:3])
    first = shown(page)
    page.get_by_role("button", name="Accept").hover()
    for clicks in (1, 2):
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        expect(page.locator(".post-text")).not_to_have_text(first)
        settle(page)
    assert site.statuses(posts).count("accepted") == 1


def test_a_key_that_lands_as_a_post_appears_does_not_decide_it(site, page):
    posts = site.send(*ORDINARY[:3])
    shown(page)
    page.evaluate(
        """document.addEventListener("htmx:after:swap", () => {
             if (document.querySelector(".decision[data-state=arriving]"))
               document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "a", bubbles: true}));
           })"""
    )
    press(page, "a")
    settle(page)
    assert site.statuses(posts).count("accepted") == 1


def test_keys_rest_behind_the_list_with_a_modifier_and_when_switched_off(site, page):
    posts = site.send(ORDINARY[0])
    shown(page)
    page.keyboard.press("Control+a")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Escalate it")
    page.keyboard.press("a")
    page.get_by_label("Use these keys").uncheck()
    page.keyboard.press("Escape")
    page.reload()
    shown(page)
    page.keyboard.press("a")
    settle(page)
    assert site.statuses(posts) == ["pending"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda route: route.abort(), "did not answer"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "error 502"),
    ],
    ids=["no answer", "server error"],
)
def test_a_failed_save_says_so_and_the_post_stays(site, page, fault, words):
    posts = site.send(ORDINARY[0])
    shown(page)
    page.route("**/decide/*", fault, times=1)
    page.keyboard.press("a")
    expect(page.locator("#problem")).to_contain_text(words)
    assert shown(page) == ORDINARY[0]
    press(page, "a")
    assert site.statuses(posts) == ["accepted"]


def test_an_edit_while_reading_refuses_the_decision(site, page):
    posts = site.send(ORDINARY[0])
    shown(page)
    site.send(ORDINARY[1], external_id=posts[0])
    page.keyboard.press("a")
    expect(page.locator("#problem")).to_contain_text("The author has edited this post")
    assert shown(page) == ORDINARY[0]
    press(page, "n")
    assert shown(page) == ORDINARY[1]
    assert site.statuses(posts) == ["pending"]


def test_two_moderators_never_overwrite_each_other(site, page):
    site.heed.create_user("second@example.org", "moderator")
    posts = site.send(ORDINARY[0])
    shown(page)
    other = site.sign_in("second@example.org")
    expect(other.get_by_text("Colleagues are reading")).to_be_visible()
    site.heed.sql("UPDATE moderation_review SET leased_until = '2000-01-01'")
    press(other, "8")
    page.keyboard.press("a")
    expect(page.locator("#problem")).to_contain_text("second@example.org has already rejected")
    assert site.statuses(posts) == ["rejected"]


def test_an_expired_sign_in_goes_to_sign_in_and_back_to_the_post(site, page):
    posts = site.send(ORDINARY[0])
    page.route("**/live/", lambda route: route.fulfill(status=204))
    page.goto("/?order=oldest")
    shown(page)
    site.heed.sql("DELETE FROM django_session")
    page.keyboard.press("a")
    expect(page.get_by_text("that was not saved")).to_be_visible()
    enter_password(page)
    assert shown(page) == ORDINARY[0]
    assert page.url.endswith("/?order=oldest")
    assert site.statuses(posts) == ["pending"]


def test_a_page_says_when_its_counts_have_stopped(page):
    page.route("**/live/", lambda route: route.abort())
    page.get_by_role("link", name="Reasons").click()
    expect(page.get_by_text("Heed is not answering")).to_be_visible()
    page.unroute("**/live/")
    expect(page.get_by_text("Heed is not answering")).to_be_hidden()


def test_a_crisis_reaches_a_responder_on_any_page_and_is_closed(site, page):
    page.get_by_role("link", name="Reasons").click()
    posts = site.send(CRISIS)
    expect(page).to_have_title(re.compile(r"^\(1 urgent\)"))
    page.get_by_role("link", name=re.compile("Urgent.*1 not acknowledged")).click()
    page.locator("#waiting a").click()
    expect(page.locator("mark.main").first).to_be_visible()
    page.get_by_role("button", name="Acknowledge").click()
    page.get_by_label("Concern: referred on").check()
    page.get_by_label("Note").fill("Told the safeguarding lead")
    page.get_by_role("button", name="Close the case").click()
    page.get_by_role("button", name="Accept the post").click()
    expect(page.get_by_text("No open cases")).to_be_visible()
    assert site.statuses(posts) == ["accepted"]


def test_a_note_is_not_thrown_away_when_the_sign_in_expires(site, page):
    page.goto("/urgent/")
    site.send(CRISIS)
    page.locator("#waiting a").click()
    page.get_by_label("Note").fill("Rang home")
    site.heed.sql("DELETE FROM django_session")
    expect(page.get_by_text("Your sign-in has expired")).to_be_visible()
    expect(page.get_by_label("Note")).to_have_value("Rang home")


def test_a_note_in_progress_outlives_the_other_buttons(site, page):
    page.goto("/urgent/")
    site.send(CRISIS)
    page.locator("#waiting a").click()
    page.get_by_label("Note").fill("Rang home")
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.get_by_text("With you")).to_be_visible()
    page.get_by_role("button", name="Accept the post").click()
    expect(page.get_by_text("The post is accepted")).to_be_visible()
    expect(page.get_by_label("Note")).to_have_value("Rang home")


def test_examples_arrive_by_themselves_and_go_in_a_click(page):
    page.get_by_role("button", name="Load the example posts").click()
    expect(page.locator("#post")).to_contain_text("Invented example")
    page.get_by_role("button", name="Remove the examples").click()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
