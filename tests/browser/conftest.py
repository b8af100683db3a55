import os

import pytest

from tools import driver


@pytest.fixture(scope="package")
def browser():
    if not driver.CHROMIUM:
        reason = "No Chromium: install it, or set CHROMIUM to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with driver.chromium() as browser:
        yield browser


@pytest.fixture
def address(browser, tmp_path):
    with driver.course_server(tmp_path) as address:
        yield address
