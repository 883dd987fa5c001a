"""Chromium without Playwright, whose own work would count against the page.

Playwright copies every socket message out of the page, and its mouse waits for each move's answer.
"""

import json
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from tests.browser import chromium
from tests.browser.driver import answer_of, free_port

_MOUSE_RATE = 125  # reports a second, as from a USB mouse
_FLAGS = (
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
)
_PLACE = """(selector, text) => {
    const found = [...document.querySelectorAll(selector)].find(
        (each) => each.textContent.includes(text) && !each.closest("[aria-hidden=true]"));
    if (!found) return null;
    found.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = found.getBoundingClientRect();
    return [x + 0.3 * width, y + 0.5 * height];
}"""


@contextmanager
def opened(address):
    with sync_playwright() as playwright:
        program = chromium.find(playwright)
    port = free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        places = f"--user-data-dir={profile}", f"--remote-debugging-port={port}"
        command = [program, *_FLAGS, *places, "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            try:
                targets = json.loads(answer_of(f"http://127.0.0.1:{port}/json/list", browser))
                tab = next(each for each in targets if each["type"] == "page")
                options = {"proxy": None, "max_queue": None, "compression": None}
                with connect(tab["webSocketDebuggerUrl"], **options) as socket:
                    yield Tab(socket, address)
            finally:
                browser.terminate()


class Tab:
    def __init__(self, socket, address):
        self._socket, self._numbers = socket, count()
        screen = {"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": False}
        self._call("Emulation.setDeviceMetricsOverride", **screen)
        self.go_to(address)

    def go_to(self, address):
        self._call("Page.navigate", url=address)

    def evaluate(self, function, *arguments):
        expression = f"({function})(...{json.dumps(arguments)})"
        answer = self._call(
            "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"]["description"])
        return answer["result"].get("value")

    def wait_for(self, function, *arguments):
        deadline = time.monotonic() + 60
        while not self.evaluate(f"(...all) => Boolean(({function})(...all))", *arguments):
            if time.monotonic() > deadline:
                raise TimeoutError(function)
            time.sleep(0.03)

    def box(self, selector, index=0):
        """Its left, top, width and height."""
        look = """(selector, index) => {
            const { x, y, width, height } =
                document.querySelectorAll(selector)[index].getBoundingClientRect();
            return [x, y, width, height];
        }"""
        return self.evaluate(look, selector, index)

    def mouse(self, action, x, y):
        """`action` is Pressed, Moved (with the button held) or Released."""
        self._call("Input.dispatchMouseEvent", **_mouse_event(action, x, y))

    def click(self, selector, text=""):
        """The first match that has the text. Off centre, where a grid of maps has a gap."""
        self.wait_for(_PLACE, selector, text)
        time.sleep(0.15)  # for a menu to come to rest
        place = self.evaluate(_PLACE, selector, text)
        self.mouse("Pressed", *place)
        self.mouse("Released", *place)

    def upload(self, file):
        field = self._call("Runtime.evaluate", expression="document.querySelector('[type=file]')")
        self._call("DOM.setFileInputFiles", files=[str(file)], objectId=field["result"]["objectId"])

    def drag(self, left, right, y, seconds):
        """To and fro, a pixel a report, whatever the page does."""
        start, span = time.perf_counter(), right - left
        for report in range(round(seconds * _MOUSE_RATE)):
            time.sleep(max(0, start + report / _MOUSE_RATE - time.perf_counter()))
            x = right - abs(report % (2 * span) - span)
            self._send("Input.dispatchMouseEvent", _mouse_event("Moved", x, y))

    def _send(self, method, parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        return number

    def _call(self, method, **parameters):
        number = self._send(method, parameters)
        while (answer := json.loads(self._socket.recv(60))).get("id") != number:
            pass
        return answer["result"]


def _mouse_event(action, x, y):
    button = {"button": "left", "buttons": int(action != "Released"), "clickCount": 1}
    return {"type": f"mouse{action}", "x": x, "y": y, **button}
