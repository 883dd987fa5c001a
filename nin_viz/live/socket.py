"""The socket. Each connection is one stream: a request, its frame, the next request."""

import asyncio
import os
from collections.abc import Callable, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

from pydantic import Field, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from nin_viz.errors import InputError
from nin_viz.live import frames
from nin_viz.live.views.base import STREAMS, Drawing
from nin_viz.live.views.registry import AnyView
from nin_viz.live.visitors import VISITORS, Visitor
from nin_viz.records import Record, first_problem
from nin_viz.render.markup import tag
from nin_viz.scene import Scene

LONGEST_MESSAGE = 16_000
_MOST_SOCKETS = 3 * len(STREAMS)  # a reconnect may overlap the sockets that it replaces
_REFUSED, _TOO_BIG = 1008, 1009

# A pool a stream, so that maps never queue behind whole passes. First come, first served.
_WORKERS = min(8, max(1, (os.cpu_count() or 1) // 2))
_POOLS = {stream: ThreadPoolExecutor(_WORKERS, f"live-{stream}") for stream in STREAMS}


class Request(Record):
    scene: Scene
    held: Scene | None = None
    narrow: bool = False
    views: tuple[AnyView, ...] = Field(min_length=1, max_length=24)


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
    sent: Set[str] = set()
    while (message := await socket.receive())["type"] == "websocket.receive":
        text = message.get("text") or message.get("bytes") or ""
        if len(text) > LONGEST_MESSAGE:
            await socket.close(_TOO_BIG)
            return
        try:
            request = Request.model_validate_json(text)
        except ValidationError as error:
            await socket.send_json({"error": first_problem(error)})
            continue
        slowest = max((view.stream for view in request.views), key=STREAMS.index)
        frame, sent = await asyncio.get_running_loop().run_in_executor(
            _POOLS[slowest], _frame, visitor, request, sent
        )
        await socket.send_bytes(frame)


def _frame(visitor: Visitor, request: Request, sent: Set[str]) -> tuple[bytes, Set[str]]:
    pictures = frames.Pictures()
    views = []
    for view in request.views:
        try:
            stage = view.staged(visitor.stage(request.scene, request.held))
            views.append(view.draw(Drawing(stage, pictures, request.narrow)))
        except InputError as error:
            views.append(tag("p.notice", str(error)))
    return frames.encode(views, pictures, sent), set(pictures.blobs)
