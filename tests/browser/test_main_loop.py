from playwright.sync_api import expect

from tests.browser.site import INSULT, press, shown
from tests.community import HOROSCOPES, ORDINARY
from tests.processes import wait_for

# A fifth of the posts are held back from learning at random, so this leaves room to spare.
LESSONS = 20


def test_heed_learns_a_new_reason_from_a_moderators_keys(site, page):
    # On a slow machine a quick update would learn the reason before the button is pressed.
    site.heed.sql("UPDATE moderation_trainingschedule SET sooner_after = 0")
    first = site.send(INSULT, ORDINARY[0])
    assert shown(page) == INSULT
    expect(page.locator("#reading")).to_contain_text("Offensive")
    press(page, "r")
    press(page, "a")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert site.statuses(first) == ["rejected", "accepted"]

    page.get_by_role("link", name="Reasons").click()
    page.get_by_role("link", name="Add a reason").click()
    page.get_by_label("Name").fill("Horoscopes")
    page.get_by_role("button", name="Save the reason").click()
    page.get_by_role("link", name="Queue").click()

    site.send(*HOROSCOPES[:LESSONS], *ORDINARY[1 : LESSONS + 1])
    for _ in range(2 * LESSONS):
        press(page, "9" if shown(page) in HOROSCOPES else "a")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()

    # They arrive last, so only learning can raise them.
    unseen = HOROSCOPES[-3:]
    waiting = site.send(*ORDINARY[-12:], *unseen)
    shown(page)
    expect(page.locator("#reading")).not_to_contain_text("Horoscopes")

    page.get_by_role("link", name="Models").click()
    page.get_by_role("button", name="Retrain now").click()

    def rescored():
        assessments = [site.server.item(each, key=site.key)["assessment"] for each in waiting]
        return all(each["reasons"].get("horoscopes") is not None for each in assessments)

    wait_for(rescored, "the new model's scores")
    page.get_by_role("link", name="Queue").click()
    for _ in unseen:
        assert shown(page) in unseen
        expect(page.locator("#reading")).to_contain_text("Horoscopes")
        press(page, "r")
    assert site.statuses(waiting) == ["pending"] * 12 + ["rejected"] * 3
