"""What the server does in the background: getting ready, and clearing up after visitors."""

import asyncio
import logging
import time
from contextlib import suppress

from streamlit.runtime import get_instance

from nin_viz.analysis.heatmaps import heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.errors import InputError
from nin_viz.images.samples import load_sample
from nin_viz.live.visitors import VISITORS
from nin_viz.models.catalogue import listing
from nin_viz.render import figures
from nin_viz.scene import Scene
from nin_viz.ui.tuning import return_free_memory

_PAUSE_SECONDS = 5
_FIRST_SCREEN_SECONDS = 1.5


async def keep_house() -> None:
    for problem in (await asyncio.to_thread(listing)).problems:
        logging.getLogger(__name__).warning(problem)
    with suppress(InputError):  # the page reports a damaged network when it is chosen
        await asyncio.to_thread(_prepare_first_screen)
        await asyncio.sleep(_FIRST_SCREEN_SECONDS)
        await asyncio.to_thread(_prepare_first_clicks)
    while True:
        await asyncio.sleep(_PAUSE_SECONDS)
        await asyncio.to_thread(VISITORS.forget_departed, time.monotonic())
        # Exports hold photos too, and Streamlit clears them only when a script runs.
        get_instance().media_file_mgr.remove_orphaned_files()
        await asyncio.to_thread(return_free_memory)


def _prepare_first_screen() -> None:
    scene = Scene()
    Stage(scene, load_sample(scene.photo)).as_trained.logits.argmax()


def _prepare_first_clicks() -> None:
    scene = Scene()
    rival = Stage(scene, load_sample(scene.photo)).for_model(scene.model_and_rival[-1])
    heatmap(rival.as_trained, 0)
    figures.curves([0], {"": [0]}, "", "").to_json()  # Plotly loads its parts on first use
