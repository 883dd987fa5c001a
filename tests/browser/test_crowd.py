import asyncio
import io
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress

import numpy as np
from PIL import Image
from websockets.exceptions import ConnectionClosed

from nin_viz import LRN, load_image, load_model
from nin_viz.render.numbers import probability
from tests.browser.guest import guest


def run(coroutine):
    # Playwright keeps an event loop of its own in this thread.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def photo_of(number):
    pixels = np.random.default_rng(number).integers(0, 40, (48, 64, 3)) + np.array(
        [20 * number, 100, 0]
    )
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


def test_in_a_class_of_thirty_each_dragger_ends_on_their_own_photo_and_setting(address):
    async def drag(visitor, number):
        await visitor.upload("same name.png", photo_of(number))
        async with visitor.socket() as maps, visitor.socket() as classes:
            for k in (3, 4, 5):
                await asyncio.gather(
                    visitor.frame(maps, "maps", held=True, k=k + number),
                    visitor.frame(classes, "classes", held=True, k=k + number),
                )
        async with visitor.socket() as classes:
            return await visitor.frame(classes, "classes", k=1 + number)

    async def lecture():
        async with AsyncExitStack() as hall:
            visitors = [await hall.enter_async_context(guest(address)) for _ in range(30)]
            ends = await asyncio.gather(*(drag(visitors[number], number) for number in range(10)))
            idle = visitors[-1]
            idle.scene["photo"] = visitors[0].scene["photo"]
            async with idle.socket() as classes:
                return ends, await idle.frame(classes, "classes")

    ends, (prying, pictures) = run(lecture())
    assert "no longer here" in prying
    assert not pictures
    model = load_model("nin-imagenet")
    for number, (markup, pictures) in enumerate(ends):
        (shown,) = (data for name, data in pictures.items() if name.startswith("jpeg"))
        assert abs(load_image(shown).pixels[..., 0].mean() - (20 * number + 19.5)) < 2
        chances = model.run(load_image(photo_of(number)), LRN(k=1 + number)).probabilities
        top = re.search(r'data-set="[^"]*?(\d+)}".*?"probability">([^<]*)', markup)
        assert (int(top[1]), top[2]) == (chances.argmax(), probability(float(chances.max())))


def test_a_flood_of_bad_messages_leaves_another_visitors_frames_right(address):
    async def flood(socket, message):
        with suppress(ConnectionClosed):
            for _ in range(2000):
                await socket.send(message)

    async def lecture():
        async with guest(address) as rude, guest(address) as calm, AsyncExitStack() as sockets:
            async with calm.socket() as classes:
                before = await calm.frame(classes, "classes", k=7)
            for message in ("{", b"\xff\x00", "[" * 900, "x" * 9_000_000):
                socket = await sockets.enter_async_context(rude.socket())
                sockets.callback(socket.transport.abort)
                sockets.callback(asyncio.create_task(flood(socket, message)).cancel)
            await asyncio.sleep(0.3)
            async with calm.socket() as classes:
                return before, await calm.frame(classes, "classes", k=7)

    before, during = run(lecture())
    assert "Top classes" in before[0]
    assert during == before
