"""The ways to read a class's map, in words and as overlays."""

from nin_viz.analysis.heatmaps import Heatmap, heat_end, heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.images.inputs import Box
from nin_viz.models.run import Run
from nin_viz.render.colours import HEAT, SIGNED_HEAT, Scale
from nin_viz.render.overlays import Overlay
from nin_viz.scene import Reading

TITLES: dict[Reading, str] = {
    "centred": "Above the average class",
    "raw": "Raw map",
    "softmax": "Softmax at each spot",
}
_MEANINGS = {
    "centred": "minus the mean of all classes. On the top class's scale.",
    "raw": "as it is. All classes share an offset, so even an absent one glows.",
    "softmax": "through a softmax over the classes at each cell. Some class wins everywhere, "
    "so this can flatter an absent one.",
}


def description(found: Heatmap, run: Run, reading: Reading = "centred") -> str:
    rows, columns = found.values.shape
    cells = f"{columns}×{rows} cells"
    if found.exact:
        text = f"Exact: this class's final map, {cells}, {_MEANINGS[reading]}"
    else:
        text = (
            f"An estimate: Grad-CAM on {found.layer}, {cells}, on the top class's scale. "
            "This network has no class maps, and Grad-CAM can glow for an absent class too."
        )
    return text if run.seen.crop == Box() else f"{text} The network sees only the framed square."


def class_overlay(stage: Stage, target: int) -> Overlay:
    """In the scene's reading and style."""
    scene = stage.scene
    found = heatmap(stage.run(), target, scene.reading)
    scale = Scale(heat_end(stage, None, reading=scene.reading), HEAT)
    return Overlay.styled(scene, found.values, found.extent, scale)


def difference_overlay(stage: Stage) -> Overlay:
    """The target's map minus its rival's."""
    first, second = (heatmap(stage.run(), index) for index in (stage.target, stage.rival))
    scale = Scale(heat_end(stage, None), SIGNED_HEAT)
    return Overlay.styled(stage.scene, first.values - second.values, first.extent, scale)
