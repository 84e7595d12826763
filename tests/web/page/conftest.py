import os
from contextlib import ExitStack

import pytest
from browsers import PROGRAMS, SIZES, Page, launch

# The policy forbids other hosts, so a request to one is reported too.
# The drivers trip over the warning on leaving, so only a test's own event reaches the page.
PRELUDE = """() => {
    addEventListener("securitypolicyviolation",
        ({ blockedURI }) => /favicon/.test(blockedURI) || reportError(new Error(blockedURI)));
    addEventListener("beforeunload", (e) => e.isTrusted && e.stopImmediatePropagation());
}"""


@pytest.fixture(scope="session", params=PROGRAMS)
def browser(request, tmp_path_factory):
    if not all(PROGRAMS[request.param]):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"needs {request.param} and its driver"
        )
    downloads, errors = tmp_path_factory.mktemp("downloads"), []
    with launch(request.param, downloads) as driver:
        driver.script.add_javascript_error_handler(lambda error: errors.append(error.text))
        driver.script.add_preload_script(PRELUDE, contexts=driver.window_handles)
        yield driver, downloads, errors


@pytest.fixture
def server():
    """Closing it stops the page's site."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture(params=SIZES)
def page(request, browser, server, running_site):
    """The journal page, at an address of its own and so with empty storage. It raises no error."""
    driver, downloads, errors = browser
    page = Page(driver, downloads, request.param)
    page.resize(*SIZES[page.size])
    page.visit(server.enter_context(running_site()))
    errors.clear()
    yield page
    for tab in driver.window_handles[1:]:
        driver.switch_to.window(tab)
        driver.close()
    driver.switch_to.window(driver.window_handles[0])
    assert not errors
