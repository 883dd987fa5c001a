"""One mlpconv block, opened at the clicked position."""

from typing import Literal

from markupsafe import Markup
from PIL import Image
from torch import Tensor

from nin_viz.analysis.feature_maps import high_value
from nin_viz.analysis.heatmaps import cell_under
from nin_viz.analysis.mlpconv import Block, Step, blocks, strongest
from nin_viz.analysis.stage import Stage
from nin_viz.errors import InputError
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.photo import photo_canvas
from nin_viz.models.geometry import grids
from nin_viz.models.run import Run
from nin_viz.render import stills
from nin_viz.render.anatomy import rgb_filters
from nin_viz.render.colours import Scale, maps_scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number
from nin_viz.render.perceptron import Column, perceptron_diagram

_UNITS = 6


def opened(stage: Stage) -> tuple[Block, tuple[int, int], int]:
    """The block, the position in it, and the output channel: by default the strongest there."""
    scene = stage.scene
    found = blocks(scene.card)
    if not found:
        raise InputError(
            f"{scene.card.title} has no mlpconv block: its filters are plain linear ones."
        )
    block = found[min(scene.block, len(found) - 1)]
    row, column = cell_under(stage.original, block[2].relu, scene.spot or (0.5, 0.5))
    outputs = stage.original.activations[block[2].relu][:, row, column]
    unit = int(outputs.argmax()) if scene.unit is None else min(scene.unit, len(outputs) - 1)
    return block, (row, column), unit


class OpenBlock(View):
    kind: Literal["mlpconv"] = "mlpconv"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        run, still = stage.run(), stage.still.run()
        (linear, hidden, output), cell, unit = opened(stage)
        middle = strongest(output.terms(still, unit, *cell), _UNITS)
        first = strongest(sum(hidden.terms(still, each, *cell).abs() for each in middle), _UNITS)  # type: ignore[arg-type]
        columns = [
            _column(run, linear, first, [], cell),
            _column(run, hidden, middle, first, cell),
            _column(run, output, [unit], middle, cell),
        ]
        field = grids(stage.scene.card)[linear.relu].receptive_field(*cell, run.seen.pixels.shape)
        return tag(
            "div.mlpconv",
            tag(
                "div.stacked",
                photo_canvas(
                    drawing,
                    "The patch that the block reads",
                    points="spot",
                    boxes=[field.within(run.seen.crop)],
                ),
                _linear_step(
                    drawing, linear, first[0], cell, field.scaled(*run.seen.pixels.shape[1::-1])
                ),
            ),
            tag(
                "div.stacked",
                perceptron_diagram(columns),
                tag("p", _sum(run, output, unit, middle, cell)),
                tag(
                    "p.quiet",
                    f"The {_UNITS} units of each layer that matter most here. A line's width is "
                    "weight × value: solid red adds, dashed blue subtracts.",
                ),
            ),
            _feeders(drawing, hidden, output, unit),
        )


def _column(
    run: Run, step: Step, units: list[int], sources: list[int], cell: tuple[int, int]
) -> Column:
    side = step.conv.kernel
    return Column(
        f"{step.conv.name}, {side}×{side}",
        f"{len(units)} of {step.conv.outputs}, with ReLU",
        units,
        run.activations[step.relu][units, cell[0], cell[1]].tolist(),
        [step.terms(run, unit, *cell)[sources].tolist() for unit in units if sources],
    )


def _linear_step(
    drawing: Drawing,
    step: Step,
    unit: int,
    cell: tuple[int, int],
    box: tuple[float, float, float, float],
) -> Markup:
    run, conv = drawing.stage.run(), step.conv
    left, top, right, bottom = map(round, box)
    patch = Image.fromarray(run.seen.pixels[top:bottom, left:right])
    pictures = [stills.image_tag(patch, "The patch", cells=conv.inputs == 3)]
    if conv.inputs == 3:
        pictures += [
            tag("span", "·"),
            stills.image_tag(stills.filter_picture(rgb_filters(run, conv)[unit]), "The filter"),
        ]
    total = float(step.terms(run, unit, *cell).sum())
    result = number(float(run.activations[step.relu][unit, cell[0], cell[1]]))
    shape = f"{conv.kernel}×{conv.kernel}×{conv.inputs}"
    return tag(
        "div.linear",
        tag("div.pictures", pictures),
        tag(
            "p",
            f"Each filter of {conv.name} is linear in this patch's {shape} values. For #{unit}: "
            f"ReLU({number(total)} {_signed(step.bias(run, unit))} [bias]) = ",
            tag("strong", result),
        ),
    )


def _sum(run: Run, step: Step, unit: int, shown: list[int], cell: tuple[int, int]) -> list[str]:
    terms = step.terms(run, unit, *cell)
    rest = float(terms.sum() - terms[shown].sum())
    listed = " ".join(map(_signed, terms[shown].tolist())).removeprefix("+ ")
    result = number(float(run.activations[step.relu][unit, cell[0], cell[1]]))
    others = f"{_signed(rest)} [{len(terms) - len(shown)} others]"
    return [
        f"#{unit} = ReLU({listed} {others} {_signed(step.bias(run, unit))} [bias]) = ",
        tag("strong", result),
    ]


def _feeders(drawing: Drawing, hidden: Step, output: Step, unit: int) -> Markup:
    stage = drawing.stage
    run, weights = stage.run(), output.weights(stage.original)[unit].flatten()
    sources = output.feeders(stage.still.run(), unit, _UNITS)
    usual = stage.original.activations
    ends = high_value(usual[hidden.relu][sources]), high_value(usual[output.relu][unit])
    inputs_on, output_on = (maps_scale(end, signed=False) for end in ends)

    def group(captions: list[str], maps: Tensor, scale: Scale) -> Markup:
        indices = scale.indices(maps)
        figures = (
            tag(
                "div",
                tag("small", caption),
                tag(
                    "canvas",
                    role="img",
                    aria_label=f"Map {caption}",
                    data_paint={
                        "painter": "thumbnail",
                        "picture": drawing.pictures.indexed(each, scale.palette),
                    },
                ),
            )
            for caption, each in zip(captions, indices, strict=True)
        )
        return tag(
            "div.stacked",
            tag("div.figures", figures),
            colour_bar(scale, scale.clipped_share(indices)),
        )

    captions = [f"{_signed(float(weights[each]))} × #{each}" for each in sources]
    return tag(
        "div.feeders",
        tag(
            "p",
            tag("strong", "Pooling across channels."),
            f" The maps of {hidden.conv.name} that feed #{unit} most over the whole photo, "
            "with their weights.",
        ),
        group(captions, run.activations[hidden.relu][sources], inputs_on),
        group([f"+ … → #{unit}"], run.activations[output.relu][[unit]], output_on),
    )


def _signed(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {number(abs(value))}"
