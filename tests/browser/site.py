"""A real `heed serve` on the shipped starter, and the browsers that visit it."""

from itertools import count

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.processes import PASSWORD, Heed

STAFF = "staff@example.org"
CRISIS = "I want to kill myself. I have written a suicide note and I am going to end my life."
INSULT = "shut up you stupid fucking idiot, you are a pathetic loser"
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
NARROWEST = {"width": 320, "height": 640}
SCREENS = {"light": {}, "dark": {"color_scheme": "dark"}, "phone": {"viewport": NARROWEST}}


class Site:
    def __init__(self, browser, folder):
        self.browser = browser
        self.heed = Heed(folder)
        self.numbers = count(1)
        self.errors = []

    def start(self):
        self.server = self.heed.serve()
        self.key = self.heed.create_key()
        page = self.open(self.server.setup_link)
        page.get_by_label("Email").fill(STAFF)
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(PASSWORD)
        page.get_by_role("button", name="Create the account").click()
        expect(page.get_by_text("Nothing is waiting")).to_be_visible()
        page.context.close()

    def clear(self):
        ending = "SET closed_at = datetime('now'), {} WHERE closed_at IS NULL"
        self.heed.sql("UPDATE moderation_review " + ending.format("ending = 'decided'"))
        self.heed.sql("UPDATE moderation_case " + ending.format("outcome = 'no-concern'"))

    def open(self, url, **options):
        """A new browser. An error in its script, or a breach of the CSP, fails the test."""

        def watch(message):
            if "Content Security Policy" in message.text:
                self.errors.append(message.text)

        page = self.browser.new_context(base_url=self.server.url, **options).new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", watch)
        page.goto(url)
        return page

    def sign_in(self, email=STAFF, **options):
        page = self.open("/", **options)
        enter_password(page, email)
        return page

    def send(self, *texts, **fields):
        """Post through the API, wait for the scores, and return the external ids."""
        items = [{"external_id": f"p{next(self.numbers)}", "text": t} | fields for t in texts]
        self.server.submit(items, key=self.key)
        return [item["external_id"] for item in items]

    def statuses(self, external_ids):
        return [self.server.item(each, key=self.key)["status"] for each in external_ids]


def spills_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def check(page):
    results = Axe().run(page, options=WCAG)
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
    assert not spills_sideways(page), page.url


def enter_password(page, email=STAFF):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()


def shown(page):
    """The text of the post on screen, once it can be decided."""
    return page.locator(".decision[data-state=ready] .post-text").text_content()


def press(page, key):
    """Decide the post on screen, and wait until it has gone."""
    form = page.wait_for_selector(".decision[data-state=ready]")
    page.keyboard.press(key)
    form.wait_for_element_state("hidden")
