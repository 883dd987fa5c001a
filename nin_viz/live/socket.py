"""The socket. Each connection is one stream: a request, its frame, the next request."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from nin_viz.live.stream import Request, Stream
from nin_viz.live.views.base import STREAMS
from nin_viz.live.visitors import VISITORS, Visitor
from nin_viz.records import first_problem

LONGEST_MESSAGE = 16_000
_MOST_SOCKETS = 3 * len(STREAMS)  # a reconnect may overlap the sockets that it replaces
_PAUSE_SECONDS = 0.1  # after a bad request, so that a flood of them cannot hold the event loop
_REFUSED, _TOO_BIG = 1008, 1009

# A pool a stream, so that maps never queue behind whole passes. First come, first served.
# With two workers at least, one visitor's slow frames never hold up everyone else's.
_WORKERS = min(8, max(2, (os.cpu_count() or 1) // 2))
_POOLS = {stream: ThreadPoolExecutor(_WORKERS, f"live-{stream}") for stream in STREAMS}


async def serve_stream(socket: WebSocket, host_is_allowed: Callable[[str | None], bool]) -> None:
    host = socket.headers.get("host")
    # The token comes as a subprotocol, because addresses end up in proxies' logs.
    visitor = VISITORS.find(socket.headers.get("sec-websocket-protocol", ""))
    trusted = host_is_allowed(host) and _same_origin(socket.headers.get("origin", ""), host)
    if not trusted or visitor is None or visitor.sockets >= _MOST_SOCKETS:
        await socket.close(_REFUSED)
        return
    visitor.sockets += 1
    try:
        with suppress(WebSocketDisconnect):
            await socket.accept(visitor.token)
            await _answer(socket, visitor)
    finally:
        visitor.sockets -= 1


def _same_origin(origin: str, host: str | None) -> bool:
    with suppress(ValueError):
        return host is not None and urlsplit(origin).netloc.lower() == host.lower()
    return False


async def _answer(socket: WebSocket, visitor: Visitor) -> None:
    stream = Stream(visitor)
    while (message := await socket.receive())["type"] == "websocket.receive":
        text = message.get("text") or message.get("bytes") or ""
        if len(text) > LONGEST_MESSAGE:
            await socket.close(_TOO_BIG)
            return
        try:
            request = Request.model_validate_json(text)
        except ValidationError as error:
            await socket.send_json({"error": first_problem(error)})
            await asyncio.sleep(_PAUSE_SECONDS)
            continue
        slowest = max((view.stream for view in request.views), key=STREAMS.index)
        async with visitor.turns[slowest]:
            frame = await asyncio.get_running_loop().run_in_executor(
                _POOLS[slowest], stream.frame, request
            )
        await socket.send_bytes(frame)
