"""Finds Chromium. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright


def find(playwright):
    names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launched(*options):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find(playwright), args=options)


def install():
    # Debian's package brings the libraries that it needs. Ubuntu's is only a stub for a snap.
    release = Path("/etc/os-release")
    if release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0:
        subprocess.run(["apt-get", "update"], check=True)
        packages = ["--no-install-recommends", "chromium", "fonts-dejavu-core"]
        subprocess.run(["apt-get", "install", "-y", *packages], check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        if not find(playwright):
            install()
