"""The app's parts outside the page script: its routes, its start-up and its housekeeping."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from streamlit.runtime import get_instance
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from nin_viz.analysis.stage import Stage
from nin_viz.images.decode import MAX_BYTES
from nin_viz.images.samples import load_sample, samples
from nin_viz.live.socket import serve_stream
from nin_viz.live.visitors import VISITORS
from nin_viz.scene import Scene
from nin_viz.ui.hosting import Hosting
from nin_viz.ui.tuning import tune_process

# Under any base path: Streamlit adds none to custom routes, and has not yet read its settings.
_ROOT = "/{base:path}live"
_HOUSEKEEPING_SECONDS = 5


def page() -> None:
    # Components can be declared only once Streamlit's runtime exists.
    from nin_viz.ui.navigation import show_page

    show_page()


def routes() -> list[BaseRoute]:
    return [
        WebSocketRoute(f"{_ROOT}/socket", partial(serve_stream, host_is_allowed=is_host_allowed)),
        Mount(f"{_ROOT}/static", _Revalidated(directory=Path(__file__).with_name("static"))),
    ]


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    tune_process()
    # Starlette would write uploads over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    housekeeping = asyncio.create_task(_keep_house())
    yield
    housekeeping.cancel()


def serve(hosting: Hosting) -> None:
    samples()  # a folder without photos is refused before the server starts
    st.App(page, routes=routes(), lifespan=lifespan).run(config=hosting.config())


async def _keep_house() -> None:
    await asyncio.to_thread(_prepare_first_screen)
    while True:
        await asyncio.sleep(_HOUSEKEEPING_SECONDS)
        await asyncio.to_thread(VISITORS.forget_departed, time.monotonic())
        # Exports hold photos too, and Streamlit clears them only when a script runs.
        get_instance().media_file_mgr.remove_orphaned_files()


def _prepare_first_screen() -> None:
    scene = Scene()
    Stage(scene, load_sample(scene.photo)).as_trained.logits.argmax()


class _Revalidated(StaticFiles):
    """Without this, a browser may keep running the scripts of an earlier version."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response
