"""Pages in a real browser."""

import csv
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def installed(*names):
    """The first of these programs on PATH. Without one, a test is skipped, except in CI."""
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        give_up = pytest.fail if "CI" in os.environ else pytest.skip
        give_up(f"none of {', '.join(names)} is on PATH")
    return program


@pytest.fixture(scope="session")
def browser():
    program = installed(*BROWSERS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Opens HTML. The test fails if the page logs an error, throws, or asks for anything."""
    pages, problems = [], []

    def note_error(message):
        if message.type == "error":
            problems.append(f"console: {message.text}")

    def open_html(html, width=1200):
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        pages.append(page)
        page.set_default_timeout(10_000)
        page.on("console", note_error)
        page.on("pageerror", lambda error: problems.append(f"thrown: {error}"))
        page.on("request", lambda request: problems.append(f"request: {request.url}"))
        page.set_content(html)
        return page

    yield open_html
    for page in pages:
        page.evaluate("0")  # events arrive only during a call
        page.close()
    assert not problems


@pytest.fixture
def download_csv():
    """Clicks a table's CSV link, and reads the file that arrives."""

    def download(page, name):
        with page.expect_download() as arrival:
            page.click(f"a[download='{name}.csv']")
        with arrival.value.path().open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return download
