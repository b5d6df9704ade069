import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import oatmill
from tests.stack.served import Served

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PATIENCE_MS = 120_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH to show the page in")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def served(browser, tmp_path_factory):
    with Served(tmp_path_factory.mktemp("state")) as stack:
        yield stack


@pytest.fixture
def device():
    """A test may have this as a parameter, to be on a phone or in the dark."""
    return DESKTOP


@pytest.fixture
def tab(browser, device):
    """Fails its test if a script throws, or the page asks for anything from another machine."""
    page, faults = browser.new_page(**device), []
    page.set_default_timeout(PATIENCE_MS)
    own = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.unroute_all(behavior="ignoreErrors")
    page.close()
    assert faults == []


@pytest.fixture
def page(tab, served):
    """The web page, with the token given."""
    tab.goto(served.api)
    tab.get_by_label("Token").fill(served.token)
    tab.get_by_label("Token").press("Enter")
    expect(tab.get_by_role("button", name="Forget token")).to_be_visible()
    return tab


@pytest.fixture
def open_wireframe(tab, tmp_path):
    """Opens a file's `html` export, and gives the result that it came from."""

    def open_it(data, **options):
        result = oatmill.extract(data, exports="html,oats,csv", **options)
        (tmp_path / "wireframe.html").write_bytes(result.export("html")[".html"])
        tab.goto((tmp_path / "wireframe.html").as_uri())
        return result

    return open_it
