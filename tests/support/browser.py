"""Opens a report's HTML page in Chromium."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def opened_page(folder, html):
    """At its end, the page must fit a phone, and have loaded and complained of nothing."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    file = folder / "report.html"
    file.write_text(html, encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        page.goto(file.as_uri())
        yield page
        page.set_viewport_size({"width": 360, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert (requests, complaints) == ([file.as_uri()], [])
