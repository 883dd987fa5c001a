"""Clicks, an upload, a slow link and the start, as a visitor in Chromium meets them."""

import statistics
import subprocess
import sys
import time

from benchmarks import mouse
from benchmarks.inputs import jpeg
from benchmarks.live import drag_rates
from tests.browser.driver import Visit, free_port, running, serving
from tests.browser.link import link_to

# From the last input to the last change of the page's content before it stays quiet.
_TIME_ANSWER = """() => { window.answer = new Promise((resolve, reject) => {
    setTimeout(reject, 15000, 'no answer');
    let start, last, timer;
    const listening = new AbortController();
    for (const type of ["pointerup", "change"]) {
        const begin = () => (start = performance.now());
        addEventListener(type, begin, { capture: true, signal: listening.signal });
    }
    const busy = "[aria-busy=true], [data-test-script-state=running], [data-testid^=stSkeleton]";
    const observer = new MutationObserver(() => {
        if (!start) return;
        last = performance.now();
        clearTimeout(timer);
        timer = setTimeout(() => {
            if (document.querySelector(busy)) return;
            observer.disconnect();
            listening.abort();
            resolve(last - start);
        }, 500);
    });
    observer.observe(document.querySelector("[data-testid=stMain]"), {
        subtree: true, childList: true, attributeFilter: ["data-paint", "aria-busy"],
    });
    observer.observe(document.querySelector("[data-testid=stApp]"), {
        attributeFilter: ["data-test-script-state"],
    });
}); }"""


def _role(role, name):
    return lambda visitor: visitor.page.get_by_role(role, name=name).first.click()


def _option(label, option):
    def choose(visitor):
        visitor.page.get_by_role("combobox", name=label).first.click()
        _role("option", option)(visitor)

    return choose


def _on(selector, x, y):
    return lambda visitor: visitor.page.locator(selector).last.click(position={"x": x, "y": y})


# In this order, as one visit.
CLICKS = {
    "Explore: a class": _on("button.class", 20, 8),
    "Explore: a cell, into the inspector": _on("canvas[aria-label^='Feature maps']", 60, 60),
    "Explore: closing the inspector": _role("button", "Close"),
    "Explore: another layer": _option("Layer", "conv1a"),
    "Explore: another photo": _option("Photo", "Espresso"),
    "Explore: the first photo": _option("Photo", "Red panda"),
    "Explore: AlexNet": _option("Model", "AlexNet"),
    "Explore: back to NIN": _option("Model", "NIN"),
    "To Compare": _role("link", "Compare"),
    "Compare: Conventions": _role("tab", "Conventions"),
    "Compare: Export": _role("tab", "Export"),
    "To Class maps": _role("link", "Class maps"),
    "Class maps: Winners": _role("tab", "Winners"),
    "Class maps: Why A and not B": _role("tab", "Why A and not B"),
    "To Inside": _role("link", "Inside"),
    "To Evidence": _role("link", "Evidence"),
    "Evidence: Heads": _role("tab", "Heads"),
    "To Explore": _role("link", "Explore"),
}


def measure():
    with mouse.launched() as browser:
        yield from _start(browser)
        with serving() as address:
            visitor = Visit(browser, address)
            rounds = [[_answer_ms(visitor, click) for click in CLICKS.values()] for _ in range(3)]
            for name, (first, *later) in zip(CLICKS, zip(*rounds, strict=True), strict=True):
                yield name, f"{first:.0f} ms at first, then {statistics.mean(later):.0f} ms"
            for megapixels in (1.2, 12, 118):
                files = [jpeg(megapixels, quality) for quality in (90, 91, 92)]
                times = [_answer_ms(visitor, _upload(file)) for file in files]
                yield f"A {megapixels}-megapixel upload", f"{statistics.median(times):,.0f} ms"
            visitor.context.close()
            yield from _slow_link(browser, address)


def _answer_ms(visitor, action):
    visitor.page.evaluate(_TIME_ANSWER)
    action(visitor)
    return visitor.page.evaluate("window.answer")


def _upload(content):
    file = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": content}
    return lambda visitor: visitor.page.locator("input[type=file]").set_input_files(file)


def _slow_link(browser, address):
    with link_to(address) as link:
        visitor = Visit(browser, link.address)
        for delay in (25, 50):
            link.delay, link.bits_per_second = delay / 1000, 10e6
            link.drop()  # new sockets, which have never been quick
            visitor.page.wait_for_timeout(3000)
            maps, heat = drag_rates(visitor, visitor.slider("alpha"), 0)
            name = f"Held drag at 10 Mbit/s, {delay} ms each way"
            yield name, f"{maps:.0f} map grids and {heat:.0f} heatmaps a second"
        visitor.context.close()


def _start(browser):
    imports, starts = [], []
    for _ in range(3):
        began = time.perf_counter()
        leaving = "import os, torch, streamlit; os._exit(0)"  # without the time to shut down
        subprocess.run([sys.executable, "-c", leaving], check=True)
        imports.append(time.perf_counter() - began)

        page, port = browser.new_page(), free_port()
        code = "from nin_viz.cli import main; main()"
        command = [sys.executable, "-c", code, "--no-browser", f"--port={port}"]
        began = time.perf_counter()
        with running(command, address := f"http://127.0.0.1:{port}"):
            page.goto(address, wait_until="commit")
            page.wait_for_function("document.querySelector('canvas[aria-label^=Feature]')?.width")
            starts.append(time.perf_counter() - began)
        page.close()
    ours, theirs = statistics.median(starts), statistics.median(imports)
    yield "Start to first picture", f"{ours:.1f} s; importing torch and Streamlit {theirs:.1f} s"
