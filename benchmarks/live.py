"""From slider to picture in Chromium: our pages beside the stock way."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks import mouse
from tests.browser.driver import Visit, serving

_STEPS = 15
_DRAG_SECONDS = 5

# From an input event to the first display frame that holds the changed picture.
_TIME_STEP = """([selector, event]) => { window.step = new Promise((resolve) => {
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
_COUNT_PICTURES = """(canvases) => {
    const counts = (window.counts = canvases.map(() => 0));
    const last = canvases.map((canvas) => canvas.dataset.paint);
    (function look() {
        canvases.forEach((canvas, i) => {
            if (canvas.dataset.paint !== last[i]) counts[i]++;
            last[i] = canvas.dataset.paint;
        });
        requestAnimationFrame(look);
    })();
}"""


def measure():
    with mouse.launched() as browser:
        stock = _stock_step(browser)
        yield "Slider step, stock Streamlit", f"{stock:.0f} ms"
        with serving() as address:
            for title, path, index in PAGES:
                visitor = Visit(browser, f"{address}/{path}")
                slider = visitor.slider("alpha", index)
                picture = "canvas[aria-label^='Feature maps']"
                if not index:
                    step = _median_step(visitor.page, slider, picture, "input")
                    yield f"Slider step, {title}", f"{step:.0f} ms, {stock / step:.0f}× quicker"
                maps, heat = drag_rates(visitor, slider, index)
                yield (
                    f"Held drag, {title}",
                    f"{maps:.0f} map grids and {heat:.0f} heatmaps a second",
                )
                visitor.context.close()


PAGES = (
    ("Explore, NIN", "", 0),
    ("Explore, NIN, all 96 channels", "?all_channels=1", 0),
    ("Explore, AlexNet", "?model=alexnet-imagenet", 0),
    ("Compare, one of four panels", "compare?panels=4&C.k=4&D.n=9", 1),
)


def _stock_step(browser):
    # Away from the checkout, so that our own Streamlit settings do not help it.
    with tempfile.TemporaryDirectory() as folder:
        script = shutil.copy(Path(__file__).with_name("stock_app.py"), folder)
        local = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
        with serving(script, options=local, folder=folder) as address:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(address)
            page.locator(".st-key-heatmap .hm image").wait_for(timeout=60_000)
            track = page.get_by_test_id("stSlider")
            # It sends on release, so its clock starts there.
            step = _median_step(page, track, ".st-key-maps .hm image", "pointerup", down=0.62)
            page.close()
            return step


def _median_step(page, slider, picture, event, down=0.5):
    box = slider.bounding_box()
    times = []
    for step in range(_STEPS):
        # Far enough apart to miss the thumb, and never at a cached value.
        across = (0.15 if step % 2 else 0.55) + 0.01 * step
        x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
        page.mouse.move(x - 8, y)
        page.mouse.down()
        page.wait_for_timeout(150)
        page.evaluate(_TIME_STEP, [picture, event])
        page.mouse.move(x, y)
        if event == "pointerup":
            page.mouse.up()
        times.append(page.evaluate("window.step"))
        page.mouse.up()
        page.wait_for_timeout(300)
        page.locator("[data-test-script-state=notRunning]").wait_for()
        page.wait_for_timeout(200)
    return statistics.median(times)


def drag_rates(visitor, slider, index):
    page, box = visitor.page, slider.bounding_box()
    canvases = [visitor.canvas(name, index) for name in ("Feature maps", "Class heatmap")]
    visitor.point_at(slider, 0.1)
    page.mouse.down()
    page.evaluate(_COUNT_PICTURES, [canvas.element_handle() for canvas in canvases])
    start, y = time.perf_counter(), box["y"] + box["height"] / 2
    left, right = (box["x"] + across * box["width"] for across in (0.1, 0.7))
    mouse.drag(page, left, right, y, _DRAG_SECONDS)
    counts, seconds = page.evaluate("window.counts"), time.perf_counter() - start
    page.mouse.up()
    return [count / seconds for count in counts]
