"""Clicks, an upload, a slow link and the start, as a visitor in Chromium meets them."""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks import bare
from benchmarks.inputs import jpeg
from benchmarks.live import drag_rates, settle
from tests.browser.driver import ROOT, free_port, running, serving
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


def _click(selector, text=""):
    return lambda tab: tab.click(selector, text)


_link, _tab = partial(_click, "header a"), partial(_click, "[role=tab]")


def _option(label, option):
    def choose(tab):
        tab.click(f"[role=combobox][aria-label*={label}]")
        tab.click("[role=option]", option)

    return choose


# In this order, as one visit.
CLICKS = {
    "Explore: a class": _click("button.class:last-of-type"),
    "Explore: a cell, into the inspector": _click("canvas[aria-label^='Feature maps']"),
    "Explore: closing the inspector": _click(".inspector button", "Close"),
    "Explore: another layer": _option("Layer", "conv1a"),
    "Explore: another photo": _option("Photo", "Espresso"),
    "Explore: the first photo": _option("Photo", "Red panda"),
    "Explore: AlexNet": _option("Model", "AlexNet"),
    "Explore: back to NIN": _option("Model", "NIN"),
    "To Compare": _link("Compare"),
    "Compare: Conventions": _tab("Conventions"),
    "Compare: Export": _tab("Export"),
    "Compare: Difference": _tab("Difference"),
    "To Class maps": _link("Class maps"),
    "Class maps: Winners": _tab("Winners"),
    "Class maps: Why A and not B": _tab("Why A and not B"),
    "To Inside": _link("Inside"),
    "To Evidence": _link("Evidence"),
    "Evidence: Contrast": _tab("Contrast"),
    "Evidence: Heads": _tab("Heads"),
    "Evidence: LRN settings": _tab("LRN settings"),
    "To Explore": _link("Explore"),
}


def measure():
    yield from _start()
    with serving() as address:
        with bare.opened(address) as tab:
            settle(tab)
            rounds = [[_answer_ms(tab, click) for click in CLICKS.values()] for _ in range(3)]
            for name, (first, *later) in zip(CLICKS, zip(*rounds, strict=True), strict=True):
                yield name, f"{first:.0f} ms at first, then {statistics.mean(later):.0f} ms"
            for megapixels in (1.2, 12, 118):
                times = [_upload_ms(tab, jpeg(megapixels, quality)) for quality in (90, 91, 92)]
                yield f"A {megapixels}-megapixel upload", f"{statistics.median(times):,.0f} ms"
        yield from _slow_link(address)


def _answer_ms(tab, action):
    tab.evaluate(_TIME_ANSWER)
    action(tab)
    return tab.evaluate("() => window.answer")


def _upload_ms(tab, content):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "photo.jpg")).write_bytes(content)
        return _answer_ms(tab, lambda tab: tab.upload(file))


def _slow_link(address):
    with link_to(address) as link, bare.opened(link.address) as tab:
        settle(tab)
        for delay in (25, 50):
            link.delay, link.bits_per_second = delay / 1000, 10e6
            link.drop()  # new sockets, which have never been quick
            time.sleep(3)
            yield f"Held drag at 10 Mbit/s, {delay} ms each way", drag_rates(tab)


def _start():
    compileall.compile_dir(ROOT / "nin_viz", quiet=1)  # as an install does, unless it is editable
    imports, starts = [], []
    for _ in range(3):
        began = time.perf_counter()
        leaving = "import os, torch, streamlit; os._exit(0)"  # without the time to shut down
        subprocess.run([sys.executable, "-c", leaving], check=True)
        imports.append(time.perf_counter() - began)

        port = free_port()
        code = "from nin_viz.cli import main; main()"
        command = [sys.executable, "-c", code, "--no-browser", f"--port={port}"]
        with bare.opened("about:blank") as tab:
            time.sleep(1)  # for the browser's own start
            began = time.perf_counter()
            with running(command, address := f"http://127.0.0.1:{port}"):
                tab.go_to(address)
                tab.wait_for("() => document.querySelector('canvas[aria-label^=Feature]')?.width")
                starts.append(time.perf_counter() - began)
    ours, theirs = statistics.median(starts), statistics.median(imports)
    yield "Start to first picture", f"{ours:.1f} s; importing torch and Streamlit {theirs:.1f} s"
