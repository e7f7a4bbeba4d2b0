import pytest
from playwright.sync_api import expect, sync_playwright

import consensus_core
from consensus_web import create_app
from support import browsers, lacking, servers

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")  # no longer, since its event loop would be in other tests' way
def browser():
    if not browsers.chromium():
        lacking("Chromium is not installed")
    with sync_playwright() as playwright:
        yield browsers.launch(playwright)


@pytest.fixture
def me():
    with consensus_core.home() as client:
        yield client


@pytest.fixture
def url(me):
    with servers.in_thread(create_app(me)) as address:
        yield address


@pytest.fixture
def agent(url):
    with consensus_core.connect(url, service="Claude") as client:
        yield client


@pytest.fixture
def new_tab(browser, url):
    """Opens tabs of one browser profile, in which no script may fail."""
    failures = []

    def new_tab(address=None):
        tab = context.new_page()
        tab.on("pageerror", failures.append)
        tab.on("dialog", lambda dialog: dialog.accept())
        if address:
            browsers.visit(tab, address)
        return tab

    with browser.new_context(base_url=url, viewport={"width": 1400, "height": 800}) as context:
        yield new_tab
    assert not failures


@pytest.fixture
def page(new_tab):
    return new_tab()
