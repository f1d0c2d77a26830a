import os
import platform
import runpy
import shutil
import subprocess
import sys
import warnings

import pytest
from playwright.async_api import async_playwright

from tests.support.browser import ROOT, Panel


@pytest.fixture(scope="session")
def built_panel():
    if left_out := runpy.run_path(str(ROOT / "web" / "build.py"))["refresh"]():
        warnings.warn(left_out, stacklevel=1)


def chromium():
    """The browser's path, installed if need be: Debian's as root there, and else Playwright's own (None)."""
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program:
        return program
    if os.geteuid() == 0 and sys.platform == "linux" and platform.freedesktop_os_release()["ID"] == "debian":
        subprocess.run("apt-get update -qq && apt-get install -y -qq chromium", shell=True, check=True)
        return shutil.which("chromium")
    subprocess.run([sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"], check=True)
    return None


@pytest.fixture(scope="session")
async def browser(built_panel):
    program = chromium()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=["--font-render-hinting=none"])
        yield browser
        await browser.close()


@pytest.fixture
async def panel(browser, api, admin):
    """`await panel.open(path, actor)` gives a signed-in page. An error in its console fails the test."""
    panel = Panel(browser, api, admin)
    yield panel
    errors = list(panel.errors)
    await panel.close()
    assert not errors
