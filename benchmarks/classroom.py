"""Many visitors on one server: fairness, a flood, and memory."""

import asyncio
import itertools
import json
import time
from contextlib import AsyncExitStack

import psutil

from benchmarks.inputs import jpeg
from nin_viz.live.visitors import GRACE_SECONDS
from tests.browser.driver import serving
from tests.browser.guest import guest

_SECONDS = 10


def measure():
    with serving() as address:
        (server,) = psutil.Process().children()
        yield from asyncio.run(_lecture(address, server))
        yield from asyncio.run(_floods(address))
        yield asyncio.run(_coming_and_going(address, server))


async def _drag(visitor, number=0):
    """Frames a second on each stream. No two frames, and no two visitors, have the same value."""

    async def stream(name):
        async with visitor.socket() as socket:
            end, count = time.monotonic() + _SECONDS, 0
            while time.monotonic() < end:
                count += 1
                k = 1 + number + count / 5000 + len(name) / 1e6
                await visitor.frame(socket, name, held=True, k=k)
            return count / _SECONDS

    return await asyncio.gather(stream("maps"), stream("classes"))


async def _lecture(address, server):
    photo, peak = jpeg(12), 0

    async def watch():
        nonlocal peak
        while True:
            peak = max(peak, server.memory_info().rss)
            await asyncio.sleep(0.05)

    async def show(visitor):
        await visitor.upload("photo.jpg", photo)
        async with visitor.socket() as socket:
            await visitor.frame(socket, "classes")

    async with AsyncExitStack() as hall:
        hall.callback(asyncio.create_task(watch()).cancel)
        visitors = await asyncio.gather(
            *(hall.enter_async_context(guest(address)) for _ in range(30))
        )
        idle = server.memory_info().rss
        await asyncio.gather(*map(show, visitors[:25]))
        drags = asyncio.gather(*(_drag(visitors[number], number) for number in range(10)))
        await asyncio.gather(*map(show, visitors[25:]))
        maps, heat = zip(*await drags, strict=True)
    rates = _rates(*(f"{min(each):.1f} to {max(each):.1f}" for each in (maps, heat)))
    return [
        ("30 visitors: each of ten draggers, while five upload", rates),
        (
            "30 visitors, each with a 12-megapixel photo: peak memory",
            f"{peak / 1e6:,.0f} MB, from {idle / 1e6:,.0f} MB",
        ),
    ]


async def _floods(address):
    async def malformed(socket):
        while True:
            await socket.send("{")
            await asyncio.sleep(0.001)

    async def costly(socket, counter=itertools.count(1)):  # noqa: B008 (shared, so nothing is cached)
        while True:
            panels = [{"norm": {"kind": "lrn", "k": 1 + next(counter) / 1000}} for _ in range(4)]
            views = [{"kind": "classes", "panel": panel} for panel in range(4)]
            await socket.send(json.dumps({"scene": {"panels": panels}, "views": views}))
            await socket.recv()

    rows = []
    for name, flood in (("nobody", None), ("malformed", malformed), ("costly", costly)):
        async with guest(address) as rude, guest(address) as calm, AsyncExitStack() as sockets:
            for _ in range(9 if flood else 0):
                socket = await sockets.enter_async_context(rude.socket())
                sockets.callback(socket.transport.abort)
                sockets.callback(asyncio.create_task(flood(socket)).cancel)
            maps, heat = await _drag(calm)
        beside = f"nine sockets of {name} requests" if flood else name
        rows.append((f"A dragger beside {beside}", _rates(round(maps), round(heat))))
    return rows


async def _coming_and_going(address, server):
    photo, sizes = jpeg(1.2), []
    for _ in range(4):
        for _ in range(50):
            async with guest(address) as visitor:
                await visitor.upload("photo.jpg", photo)
                async with visitor.socket() as socket:
                    await visitor.frame(socket, "classes", k=3)
        await asyncio.sleep(GRACE_SECONDS + 7)
        sizes.append(f"{server.memory_info().rss / 1e6:,.0f}")
    return "Memory after 50, 100, 150 and 200 visitors with a photo", f"{', '.join(sizes)} MB"


def _rates(maps, heat):
    return f"{maps} map grids and {heat} heatmaps a second"
