import shutil

import pytest

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=_OFFLINE)


@pytest.fixture
def visit(browser):
    """Open a file or an address. A console error or a request to elsewhere fails the test."""
    faults, pages = [], []

    def open_page(target, errors_expected=False, **options):
        url = target if isinstance(target, str) else target.as_uri()
        page = browser.new_page(**options)
        pages.append(page)
        page.set_default_timeout(20_000)
        near = ("file:", "blob:", "data:", "http://127.0.0.1:")
        page.on("request", lambda r: r.url.startswith(near) or faults.append(r.url))
        page.on("pageerror", faults.append)
        if not errors_expected:
            page.on("console", lambda m: m.type in ("error", "warning") and faults.append(m.text))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="module")
def firefox():
    driver = pytest.importorskip(
        "tests.outputs.firefox", reason="marionette-driver is not installed"
    )
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (binary and shutil.which("pulseaudio")):
        pytest.skip("firefox-esr or pulseaudio is not installed")
    with driver.started(binary) as page:
        yield page


@pytest.fixture(params=["chromium", "firefox"])
def visit_in_each(request):
    """As `visit`, for tests that keep to the calls that firefox.Page has."""
    if request.param == "chromium":
        yield request.getfixturevalue("visit")
        return
    page = request.getfixturevalue("firefox")
    yield lambda target: page.goto(target if isinstance(target, str) else target.as_uri())
    page.goto("about:blank")
