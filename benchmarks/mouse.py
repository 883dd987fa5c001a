"""Chromium with a mouse that, like a real one, reports 125 times a second whatever the page does.

Playwright's waits for the page to answer each move, which caps a drag at about 40 moves a second.
"""

import json
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from tests.browser import chromium
from tests.browser.driver import free_port

_PORT = free_port()
_RATE = 125


@contextmanager
def launched():
    with sync_playwright() as playwright:
        options = [f"--remote-debugging-port={_PORT}"]
        yield playwright.chromium.launch(executable_path=chromium.find(playwright), args=options)


def drag(page, left, right, y, seconds):
    """To and fro, a pixel a report, with the button held."""
    target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]
    address = f"ws://127.0.0.1:{_PORT}/devtools/page/{target['targetId']}"
    with connect(address, proxy=None, max_queue=None) as socket:
        start, span = time.perf_counter(), right - left
        for report in range(round(seconds * _RATE)):
            time.sleep(max(0, start + report / _RATE - time.perf_counter()))
            x = right - abs(report % (2 * span) - span)
            move = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            command = {"id": report, "method": "Input.dispatchMouseEvent", "params": move}
            socket.send(json.dumps(command))
