"""The app's entry points. They import little, so that the page loads while torch does."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from nin_viz.ui.hosting import Hosting

# Under any base path: Streamlit adds none to custom routes, and has not yet read its settings.
_ROOT = "/{base:path}live"
# Two threads that import the same packages at once can each get half of one.
_LOADING = threading.Lock()


def page() -> None:
    _load()
    # Components can be declared only once Streamlit's runtime exists.
    from nin_viz.ui.navigation import show_page

    show_page()


def routes() -> list[BaseRoute]:
    return [
        WebSocketRoute(f"{_ROOT}/socket", _socket),
        Mount(f"{_ROOT}/static", _Revalidated(directory=Path(__file__).with_name("static"))),
    ]


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    background = asyncio.create_task(_keep_house())
    yield
    background.cancel()


def serve(hosting: Hosting) -> None:
    st.App(page, routes=routes(), lifespan=lifespan).run(config=hosting.config())


async def _socket(socket: WebSocket) -> None:
    await asyncio.to_thread(_load)
    from nin_viz.live.socket import serve_stream

    await serve_stream(socket, is_host_allowed)


async def _keep_house() -> None:
    await asyncio.to_thread(_load)
    from nin_viz.ui.housekeeping import keep_house

    await keep_house()


def _load() -> None:
    with _LOADING:
        _load_once()


@cache
def _load_once() -> None:
    gc.disable()  # importing makes many objects and no garbage
    import pandas  # noqa: F401 (Streamlit's components would import it in the first run)

    import nin_viz.live.socket  # noqa: F401
    from nin_viz.ui.tuning import tune_process

    tune_process()
    gc.enable()


class _Revalidated(StaticFiles):
    """Without this, a browser may keep running the scripts of an earlier version."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response
