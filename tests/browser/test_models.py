import json

from playwright.sync_api import expect

from tests.browser.site import SCREENS, check
from tests.community import HOROSCOPES, ORDINARY

SLIP = HOROSCOPES[40]


def test_an_admin_cancels_retrains_reads_the_figures_and_fixes_a_label(site, page, tmp_path):
    rows = [{"text": t, "decision": "reject", "reason": "Horoscopes"} for t in HOROSCOPES[:40]]
    rows += [{"text": text, "decision": "accept"} for text in (*ORDINARY[:60], SLIP)]
    (past := tmp_path / "past.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    site.heed.sql("UPDATE moderation_trainingschedule SET sooner_after = 0")
    site.heed.run("import", past)
    site.heed.sql("UPDATE moderation_item SET split = 'learn'")

    page.goto("/models/")
    page.get_by_role("link", name="Horoscopes").click()
    page.get_by_label("Quick head").check()
    page.get_by_role("button", name="Save the choice").click()
    page.get_by_role("link", name="Back to Models").click()
    page.get_by_role("button", name="Retrain now").click()
    expect(page.get_by_text("so far")).to_be_visible()
    page.get_by_role("button", name="Cancel retraining").click()
    expect(page.get_by_text("Cancelled by")).to_be_visible()
    page.get_by_role("button", name="Retrain now").click()
    check(page)
    expect(page.get_by_text("v2 passed the gate and now serves")).to_be_visible(timeout=300_000)

    page.get_by_role("link", name="Horoscopes").click()
    expect(page.get_by_role("img", name="Learning curve")).to_be_visible()
    reason = page.url
    page.get_by_role("link", name="Take a second look").click()
    assert page.locator(".post-text").first.text_content() == SLIP
    page.get_by_role("button", name="Fix it").first.click()
    expect(page.get_by_text("The post is still accepted")).to_be_visible()

    for screen in SCREENS.values():
        other = site.sign_in(**screen)
        for url in ("/models/", "/models/runs/", "/models/augmentation/", reason, page.url):
            other.goto(url)
            other.evaluate("document.querySelectorAll('main details').forEach(d => d.open = true)")
            check(other)
