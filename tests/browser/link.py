"""A network link on loopback, which can be slow, or go dead without closing."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from tests.browser.driver import free_port


class Link:
    def __init__(self, target_port):
        self._target_port = target_port
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.delay, self.bits_per_second = 0.0, float("inf")  # each way
        self._free_at = [0.0, 0.0]  # all connections share each direction
        self._generation = 0
        self._writers = []

    def go_dead(self):
        """For the connections that are open. New ones work."""
        self._generation += 1

    def drop(self):
        for writer in self._writers:
            self.loop.call_soon_threadsafe(writer.close)

    async def serve(self, ready):
        self.loop, self.closing = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._join, "127.0.0.1", self.port)
        ready.set()
        await self.closing.wait()
        server.close()

    async def _join(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target_port)
            self._writers += writer, far_writer
            await asyncio.gather(
                self._carry(reader, far_writer, 0), self._carry(far_reader, writer, 1)
            )

    async def _carry(self, reader, writer, way):
        generation, arrival = self._generation, 0.0
        while data := await reader.read(16_384):
            if generation == self._generation:
                start = max(time.monotonic(), self._free_at[way])
                self._free_at[way] = start + 8 * len(data) / self.bits_per_second
                arrival = max(arrival + 1e-6, self._free_at[way] + self.delay)
                self.loop.call_at(arrival, writer.write, data)
        if generation == self._generation:
            self.loop.call_at(arrival + 1e-6, writer.close)


@contextmanager
def link_to(address):
    link, ready = Link(urlsplit(address).port), threading.Event()
    thread = threading.Thread(target=asyncio.run, args=(link.serve(ready),))
    thread.start()
    ready.wait()
    try:
        yield link
    finally:
        link.loop.call_soon_threadsafe(link.closing.set)
        thread.join()
