import pytest
from playwright.sync_api import sync_playwright

from tests.browser import chromium
from tests.browser.driver import Visit, serving


@pytest.fixture(scope="package")
def address():
    with serving() as found:
        yield found


@pytest.fixture(scope="package")
def browser():
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium.find(playwright), args=camera)


@pytest.fixture
def visit(browser, address):
    visits = []

    def start(path="", **options):
        visits.append(Visit(browser, path if "://" in path else f"{address}/{path}", **options))
        return visits[-1]

    yield start
    for each in visits:
        crashes = each.page.get_by_test_id("stException").count()
        each.context.close()
        assert (each.errors, crashes) == ([], 0)
