import pytest

from tests.browser import chromium
from tests.browser.driver import Visit, serving


@pytest.fixture(scope="package")
def address():
    with serving() as found:
        yield found


@pytest.fixture(scope="package")
def browser():
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with chromium.launched(*camera) as launched:
        yield launched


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
