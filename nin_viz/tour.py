"""The guided tour: each step's words, and the scene that shows them."""

from dataclasses import dataclass
from functools import cache

from nin_viz.analysis.feature_maps import shown_channels
from nin_viz.analysis.stage import Stage
from nin_viz.images.samples import load_sample
from nin_viz.norms.lrn import LRN, OFF
from nin_viz.scene import Cell, Panel, Scene


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    page: str
    scene: Scene


@cache
def steps() -> tuple[Step, ...]:
    return (
        Step(
            "A layer is a stack of maps",
            "Each channel's map shows where in the photo its feature occurs. Local Response "
            "Normalization (LRN) divides every value by a number that grows with its neighbours, "
            "so the second row is dimmer than the first. Drag α and watch it follow.",
            "explore",
            Scene(),
        ),
        Step(
            "Neighbours are channels",
            "The inspector has opened one cell. Its neighbours are the outlined channels at the "
            "very same position, not the pixels around it. Drag n to widen that window, and watch "
            "the sum in the formula.",
            "explore",
            Scene(cell=_telling_cell(), inspect=True),
        ),
        Step(
            "Shrinking is not competing",
            "Both panels shrink the maps, and this view divides that shrinking out. With "
            "α\xa0=\xa00 nothing is left, because every value was divided by the same number. As "
            "trained, cells in loud company lose (blue) and the others gain on them (red).",
            "compare",
            Scene(row="change", panels=(Panel(norm=LRN(alpha=0.0)), Panel())),
        ),
        Step(
            "The network expects its LRN",
            "With LRN off, later layers get many times the strength that they were trained on, as "
            "the note under the sliders says. The prediction moves because of that, not because "
            "LRN is good or bad. Tick “Keep overall strength” to leave only the change of pattern.",
            "explore",
            Scene().with_panel(1, norm=OFF),
        ),
        Step(
            "mlpconv: a network in the network",
            "An ordinary filter is one weighted sum of a patch. A NIN passes those sums through "
            "two 1×1 layers, which together are a small perceptron. Click the photo: the same "
            "perceptron slides over every position.",
            "inside",
            Scene(tab="mlpconv"),
        ),
        Step(
            "No dense head",
            "AlexNet keeps most of its parameters in the dense layers at its end. A NIN has none: "
            "it ends in one map for each class, and averages each map.",
            "inside",
            Scene(tab="parameters"),
        ),
        Step(
            "The heatmap is the score",
            "These cells are the class's final map. Their mean is its logit, and a softmax makes "
            "that a probability. So this heatmap is not an explanation added afterwards: it is "
            "the calculation itself.",
            "class-maps",
            Scene(cells=True, reading="raw"),
        ),
        Step(
            "Each class has its own place",
            "This is the macaw's map minus the giant panda's. Red, for the macaw, lies on the "
            "bird, and blue on the panda, though training gave the network no boxes. Now upload a "
            "photo of your own.",
            "class-maps",
            Scene(photo="two-objects", tab="why-a-and-not-b", target=88, rival=388),
        ),
    )


def _telling_cell() -> Cell:
    """In a middle map of the first screen, where that channel and both beside it are active."""
    scene = Scene()
    stage = Stage(scene, load_sample(scene.photo))
    channel = shown_channels(stage)[3]
    quietest = stage.original.input_of(scene.shown_layer)[channel - 1 : channel + 2].amin(0)
    row, column = divmod(int(quietest.argmax()), quietest.shape[1])
    return channel, row, column
