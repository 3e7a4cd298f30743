from contextlib import contextmanager

import pytest

from tests.support import prerequisites
from tests.support.browser import open_signed_in_page


@pytest.fixture
def open_page(browser, server):
    """A context manager that signs in as `account` through the form and yields a page at `path`."""

    @contextmanager
    def open_page_at_path(account, path="/", **options):
        with open_signed_in_page(browser, server, account, **options) as page:
            page.goto(path)
            yield page

    return open_page_at_path


@pytest.fixture
def busan_paths():
    directory = prerequisites.require_shared_data("busan-flight")
    return {
        "log": directory / "eventlog_with_timestamp.csv",
        "sensor": directory / "subject_C_VR.csv",
        "profile": directory / "profile.json",
    }
