"""Records the README's drag, at its real speed: `python -m benchmarks.recording`."""

import base64
import io
from itertools import pairwise

from PIL import Image

from tests.browser import chromium
from tests.browser.driver import ROOT, Visit, serving

_WIDTH = 1024

with serving() as address, chromium.launched() as browser:
    visitor = Visit(browser, f"{address}/?keep_strength=1")
    page, frames = visitor.page, []
    page.wait_for_timeout(4000)  # for the server's warm-up
    screen = page.context.new_cdp_session(page)

    def keep(frame):
        frames.append((frame["metadata"]["timestamp"], base64.b64decode(frame["data"])))
        screen.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    screen.on("Page.screencastFrame", keep)
    screen.send("Page.startScreencast", {"quality": 92, "everyNthFrame": 2})
    for name, stops in (("alpha", (0.44, 0.75, 0.2, 0.44)), ("n", (0.16, 0.95, 0.16))):
        box = visitor.slider(name).bounding_box()
        visitor.point_at(visitor.slider(name), stops[0])
        page.mouse.down()
        for stop in stops[1:]:
            page.mouse.move(box["x"] + stop * box["width"], box["y"] + box["height"] / 2, steps=36)
        page.mouse.up()
    screen.send("Page.stopScreencast")

frames.sort()  # they are encoded side by side, and can arrive out of order
pictures = [Image.open(io.BytesIO(data)) for _, data in frames[:-1]]
first, *rest = (each.resize((_WIDTH, _WIDTH * each.height // each.width)) for each in pictures)
durations = [round(1000 * (later - sooner)) for (sooner, _), (later, _) in pairwise(frames)]
first.save(
    ROOT / "docs/drag.webp", save_all=True, append_images=rest, duration=durations, quality=60
)
