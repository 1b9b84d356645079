"""A headless browser, and what every page is held to."""

import os
import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from harness.process import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

SCREENS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 844}}
# `firefox` runs the same tests in the Firefox that is on the PATH.
NAME = os.environ.get("STATEBRIDGE_BROWSER", "chromium")


def launch(playwright):
    program = shutil.which(NAME) or pytest.fail(f"{NAME} is missing: sudo apt-get install {NAME}")
    if NAME == "firefox":
        return playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    return playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@contextmanager
def open_page(browser, screen):
    """Its scripts may not throw or open a dialog, and it may load nothing from another machine."""
    context = browser.new_context(viewport=SCREENS[screen])
    page, faults = context.new_page(), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    local = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    context.close()
    assert faults == []


def assert_usable(page):
    """It is no wider than the screen, and axe finds nothing in it, light or dark."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    for scheme in ["dark", "light"]:
        page.evaluate("scheme => document.documentElement.style.colorScheme = scheme", scheme)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()


def click_at(locator, x, y):
    """Each from 0 to 1."""
    box = locator.bounding_box()
    locator.click(position={"x": x * box["width"], "y": y * box["height"]})


def share_of(inner, outer):
    """The left, top, width and height of one element, as shares of another."""
    part, whole = inner.bounding_box(), outer.bounding_box()
    left, top = part["x"] - whole["x"], part["y"] - whole["y"]
    return [
        left / whole["width"],
        top / whole["height"],
        part["width"] / whole["width"],
        part["height"] / whole["height"],
    ]
