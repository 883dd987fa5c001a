"""A port against its reference, layer by layer."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from torch import Tensor, nn

from nin_viz.analysis.porting.slips import TOLERANCE, explain, relative_error
from nin_viz.analysis.porting.trace import Step, trace
from nin_viz.errors import InputError
from nin_viz.images.decode import Photo
from nin_viz.models.network import Network
from nin_viz.models.run import Run
from nin_viz.tables import aligned

_LOOK_AHEAD = 8  # hand-written LRN can take several steps


@dataclass(frozen=True)
class Row:
    layer: str
    shape: tuple[int, ...]
    port_step: str | None = None
    port_shape: tuple[int, ...] | None = None
    error: float | None = None  # the largest, as a share of the layer's largest value

    @property
    def agrees(self) -> bool:
        return self.error is not None and self.error < TOLERANCE


@dataclass(frozen=True, repr=False)
class Diff:
    rows: tuple[Row, ...]
    first: str | None  # the layer at which they part
    cause: str  # a known slip that explains it, or empty
    crash: str  # the error that the port raised, or empty

    def __repr__(self) -> str:
        cells = [("layer", "shape", "port's step", "shape", "error", "")]
        for row in self.rows:
            shapes = ["×".join(map(str, shape or ())) for shape in (row.shape, row.port_shape)]
            error = (
                ""
                if row.error is None
                else "shape"
                if row.shape != row.port_shape
                else f"{row.error:.1e}"
            )
            mark = "← first difference" if row.layer == self.first else ""
            cells.append((row.layer, shapes[0], row.port_step or "–", shapes[1], error, mark))
        lines = aligned(cells, gap=2)
        verdict = f"They part at {self.first}. {self.cause or 'No known slip explains it.'}"
        lines.append(verdict if self.first else f"They agree to {TOLERANCE:g}.")
        return "\n".join(lines + [f"The port then raised: {self.crash}"] * bool(self.crash))


def diff(
    reference: Network, port: nn.Module, photo: Photo, port_input: Tensor | None = None
) -> Diff:
    """The port gets the reference's preprocessed batch, unless `port_input` gives its own."""
    if not isinstance(reference, Network) or not isinstance(port, nn.Module):
        raise InputError("diff takes a network from load_model, then any torch.nn.Module.")
    run = reference.run(photo)
    batch = run.output(-1).contiguous() if port_input is None else port_input
    steps, crash = trace(port, batch.to(next(port.parameters(), batch)).clone())
    steps = [Step(step.kind, step.name, step.output.cpu().float()) for step in steps]
    partners = _partners(run, steps)
    rows = []
    for index, (name, maps) in enumerate(run.activations.items()):
        if (place := partners.get(index)) is None:
            rows.append(Row(name, tuple(maps.shape)))
        else:
            step = steps[place]
            error = relative_error(maps, step.output)
            rows.append(Row(name, tuple(maps.shape), step.name, tuple(step.output.shape), error))
    # What comes before the last agreement is harmless, such as a ReLU after a pool and not before.
    first = 1 + max((index for index, row in enumerate(rows) if row.agrees), default=-1)
    if first == len(rows):
        return Diff(tuple(rows), None, "", crash)
    resume = partners[first - 1] + 1 if first else 0
    cause = explain(run, first, [step.output for step in steps[resume : resume + _LOOK_AHEAD]])
    return Diff(tuple(rows), rows[first].layer, cause, crash)


def _partners(run: Run, steps: list[Step]) -> dict[int, int]:
    """Each layer's step of the port: equal outputs first, then by order, kind and channels."""
    layers, outputs = run.network.card.layers, list(run.activations.values())
    partners: dict[int, int] = {}
    next_layer = next_step = 0
    for index, maps in enumerate(outputs):
        # From one before, for a layer that changes nothing and so has no step of its own.
        places = (*range(next_step, len(steps)), *range(max(0, next_step - 1), next_step))
        equal = (place for place in places if relative_error(maps, steps[place].output) < TOLERANCE)
        if (place := next(equal, None)) is not None:
            partners[index], next_layer, next_step = place, index + 1, place + 1
    ours = [(layer.kind, len(maps)) for layer, maps in zip(layers, outputs, strict=True)]
    theirs = [(step.kind, len(step.output)) for step in steps]
    matcher = SequenceMatcher(None, ours[next_layer:], theirs[next_step:], autojunk=False)
    for start, port_start, length in matcher.get_matching_blocks():
        partners |= {next_layer + start + i: next_step + port_start + i for i in range(length)}
    return partners
