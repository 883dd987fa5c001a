"""Starts the app and works it as a visitor would. The benchmarks use this too."""

import base64
import io
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 40_000
# Live components and charts load separately, and whichever comes later moves the other.
SETTLED = """() => document.querySelector('.live')
    && document.querySelector('.live[aria-busy], .js-plotly-plot .point')
    && !document.querySelector('.live[aria-busy=true], .live:empty')
    && !document.querySelector('[class*=st-key-chart-]:not(:has(.point))')
    && document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'"""

expect.set_options(timeout=PATIENCE_MS)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(script="app.py", port=None, base="", options=(), folder=ROOT):
    port = port or free_port()
    address = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    flags = [f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={base}"]
    command = [sys.executable, "-m", "streamlit", "run", script, *flags, *options]
    with running(command, address, folder):
        yield address


@contextmanager
def running(command, address, folder=ROOT):
    server = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    try:
        wait_for(address, server)
        yield server
    finally:
        server.kill()
        server.wait()


def wait_for(address, server):
    answer_of(f"{address}/_stcore/health", server)


def answer_of(address, server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(address, timeout=5) as answer:
            return answer.read()
        time.sleep(0.1)
    raise RuntimeError("The server did not start.")


class Visit:
    def __init__(self, browser, address, width=1366, height=768, **context):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.page = page = self.context.new_page()
        self.errors, self.requests = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda connection: self.requests.append(connection.url))
        page.goto(address)
        self.settle()

    def settle(self):
        """Until everything on screen belongs to the current scene."""
        # Twice: an edit shows at once, and the script run that it starts begins a little later.
        for _ in range(2):
            self.page.wait_for_timeout(150)
            self.page.wait_for_function(SETTLED)
        self.page.evaluate("new Promise(r => requestAnimationFrame(() => setTimeout(r)))")

    def canvas(self, name, index=0):
        return self.page.locator(f"canvas[aria-label^='{name}']").nth(index)

    def pixels(self, name, index=0):
        address = self.canvas(name, index).evaluate("canvas => canvas.toDataURL()")
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1])))).astype(
            int
        )

    def slider(self, name, index=0):
        return self.page.locator(f"input[type=range][aria-label^='{name}']").nth(index)

    def box(self, name, index=0):
        return self.page.locator(f"input[aria-label^='Exact {name}']").nth(index)

    def point_at(self, locator, across, down=0.5):
        locator.scroll_into_view_if_needed()
        box = locator.bounding_box()
        self.page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])

    def click_at(self, locator, across, down=0.5):
        self.point_at(locator, across, down)
        self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def type(self, name, text, index=0):
        self.box(name, index).fill(text)
        self.box(name, index).press("Enter")
        self.settle()

    def press(self, name, index=0):
        self.page.get_by_role("button", name=name).nth(index).click()
        self.settle()

    def choose(self, label, option, index=0):
        picker = self.page.get_by_role("combobox", name=label).nth(index)
        picker.click()
        picker.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def open(self, title):
        self.page.get_by_role("link", name=title).click()
        self.page.wait_for_url(f"**/{title.lower().replace(' ', '-')}*")
        self.settle()

    def upload(self, name, content):
        if isinstance(content, np.ndarray):
            buffer = io.BytesIO()
            Image.fromarray(content).save(buffer, "PNG")
            content = buffer.getvalue()
        field = self.page.locator("input[type=file]").element_handle()
        field.set_input_files({"name": name, "mimeType": "image/png", "buffer": content})
        # The app replaces the field once it has taken the file.
        self.page.wait_for_function("field => !field.isConnected", arg=field)
        self.settle()

    def top_classes(self, index=0):
        rows = self.page.locator(".classes").nth(index).locator("button")
        return [tuple(row.locator("span").all_inner_texts()) for row in rows.all()]

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))
