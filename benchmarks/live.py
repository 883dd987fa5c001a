"""From slider to picture in Chromium: our pages beside the stock way."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks import bare
from tests.browser.driver import SETTLED, serving

_STEPS = 15
_DRAGS, _DRAG_SECONDS = 3, 4
_ALPHA = "input[type=range][aria-label^=alpha]"
_MAPS, _HEATMAP = "canvas[aria-label^='Feature maps']", "canvas[aria-label^='Class heatmap']"
_FIND = "(selector) => document.querySelector(selector)"

# From an input event to the first display frame that holds the changed picture.
_TIME_STEP = """(selector, event) => { window.step = new Promise((resolve) => {
    let start;
    addEventListener(event, () => (start = performance.now()), { once: true, capture: true });
    const picture = () => {
        const node = document.querySelector(selector);
        return node?.getAttribute("data-paint") ?? node?.href?.baseVal;
    };
    const old = picture();
    const observer = new MutationObserver(() => {
        if (!start || !picture() || picture() === old) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - start));
    });
    observer.observe(document.body, { subtree: true, attributes: true, childList: true });
}); }"""

# Counts the display frames in which each canvas holds a new picture.
_COUNT_PICTURES = """(selectors, index) => {
    const canvases = selectors.map((selector) => document.querySelectorAll(selector)[index]);
    const counts = (window.counts = canvases.map(() => 0));
    const last = canvases.map((canvas) => canvas.dataset.paint);
    (function look() {
        canvases.forEach((canvas, i) => {
            if (canvas.dataset.paint !== last[i]) counts[i]++;
            last[i] = canvas.dataset.paint;
        });
        if (window.counts === counts) requestAnimationFrame(look);
    })();
}"""


def measure():
    stock = _stock_step()
    yield "Slider step, stock Streamlit", f"{stock:.0f} ms"
    with serving() as address:
        for title, path, index in PAGES:
            with bare.opened(f"{address}/{path}") as tab:
                settle(tab)
                if not index:
                    step = _median_step(tab, _ALPHA, _MAPS, "input")
                    yield f"Slider step, {title}", f"{step:.1f} ms, {stock / step:.1f}× quicker"
                yield f"Held drag, {title}", drag_rates(tab, index)


PAGES = (
    ("Explore, NIN", "", 0),
    ("Explore, NIN, all 96 channels", "?all_channels=1", 0),
    ("Explore, AlexNet", "?model=alexnet-imagenet", 0),
    ("Compare, one of four panels", "compare?panels=4&C.k=4&D.n=9", 1),
)


def settle(tab):
    # Twice: the script run that an edit starts begins a little later.
    for _ in range(2):
        time.sleep(0.25)
        tab.wait_for(SETTLED)


def _stock_step():
    # Away from the checkout, so that our own Streamlit settings do not help it.
    with tempfile.TemporaryDirectory() as folder:
        script = shutil.copy(Path(__file__).with_name("stock_app.py"), folder)
        local = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
        with serving(script, options=local, folder=folder) as address, bare.opened(address) as tab:
            tab.wait_for(_FIND, ".st-key-heatmap .hm image")
            # It sends on release, so its clock starts there.
            track, picture = "[data-testid=stSlider]", ".st-key-maps .hm image"
            return _median_step(tab, track, picture, "pointerup", down=0.62)


def _median_step(tab, slider, picture, event, down=0.5):
    left, top, width, height = tab.box(slider)
    times = []
    for step in range(_STEPS):
        # Far enough apart to miss the thumb, and never at a cached value.
        across = (0.15 if step % 2 else 0.55) + 0.01 * step
        x, y = left + across * width, top + down * height
        tab.mouse("Pressed", x - 8, y)
        time.sleep(0.15)
        tab.evaluate(_TIME_STEP, picture, event)
        tab.mouse("Moved", x, y)
        if event == "pointerup":
            tab.mouse("Released", x, y)
        times.append(tab.evaluate("() => window.step"))
        tab.mouse("Released", x, y)
        time.sleep(0.3)
        tab.wait_for(_FIND, "[data-test-script-state=notRunning]")
        time.sleep(0.2)
    return statistics.median(times)


def drag_rates(tab, index=0):
    maps, heat = (
        f"{statistics.median(rates):.1f} ({min(rates):.1f} to {max(rates):.1f})"
        for rates in zip(*(_drag(tab, index) for _ in range(_DRAGS)), strict=True)
    )
    return f"{maps} map grids and {heat} heatmaps a second"


def _drag(tab, index):
    x, top, width, height = tab.box(_ALPHA, index)
    left, right, y = x + 0.1 * width, x + 0.7 * width, top + height / 2
    tab.mouse("Pressed", left, y)
    tab.evaluate(_COUNT_PICTURES, [_MAPS, _HEATMAP], index)
    start = time.perf_counter()
    tab.drag(left, right, y, _DRAG_SECONDS)
    counts, seconds = tab.evaluate("() => window.counts"), time.perf_counter() - start
    tab.mouse("Released", left, y)
    settle(tab)
    return [count / seconds for count in counts]
