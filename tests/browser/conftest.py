import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.site import Site

expect.set_options(timeout=30_000)


# Not for the session: while Playwright's event loop runs, Django refuses to use the database.
@pytest.fixture(scope="module")
def browser(require_program):
    program = require_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def running_site(browser, tmp_path_factory):
    site = Site(browser, tmp_path_factory.mktemp("site"))
    try:
        site.start()
        yield site
    finally:
        site.heed.close()


@pytest.fixture
def site(running_site):
    """A module's tests share one server, and each starts with nothing waiting."""
    running_site.clear()
    yield running_site
    for context in running_site.browser.contexts:
        context.close()
    errors, running_site.errors = running_site.errors, []
    assert errors == []


@pytest.fixture
def page(site):
    """The queue, signed in with every role."""
    return site.sign_in()
