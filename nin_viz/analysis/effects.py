"""What a normalization did to this photo's maps, in a few figures and in words."""

from dataclasses import dataclass

import torch
from torch import Tensor

from nin_viz.analysis.pairs import pair_at
from nin_viz.analysis.runs import per_run
from nin_viz.analysis.stage import Stage
from nin_viz.models.run import Run
from nin_viz.norms.kinds import KINDS, Parameter, suited
from nin_viz.norms.lrn import Divisive, inverse_power_
from nin_viz.norms.strength import gain, rms

# Of the strength that later layers were trained on.
_SILENCED_BELOW, _OVERDRIVEN_ABOVE = 0.25, 3.0
_RESCALED_BY = 4 / 3
_SWAMPED_BELOW = 0.02


@dataclass(frozen=True)
class Effect:
    """Gains are the normalization's own, before "keep overall strength"."""

    rms_gain: float
    mean_gain: float | None  # after ÷ before, over the cells that are not zero; for LRN only
    neighbour_share: float | None  # α·Σa² ÷ (k + α·Σa²), over the same cells
    peak_before: float
    peak_after: float
    pattern_change: float


def own_gain(run: Run, layer: str) -> float:
    return pair_at(run, layer).gain / (run.rescaling.get(layer) or 1.0)


@per_run
def effect(run: Run, layer: str) -> Effect:
    pair, norm = pair_at(run, layer), run.norm_at(layer)
    mean_gain = neighbour_share = None
    if isinstance(norm, Divisive):
        base, active = norm.base(pair.before[None])[0], pair.before.sign().abs_()
        count = max(1.0, float(active.sum()))
        neighbour_share = float((base - norm.k).div_(base).mul_(active).sum()) / count
        mean_gain = float(inverse_power_(base, norm.beta).mul_(active).sum()) / count
    peaks = peakedness(pair.before), peakedness(pair.after)
    return Effect(own_gain(run, layer), mean_gain, neighbour_share, *peaks, pair.pattern_change)


def peakedness(maps: Tensor) -> float:
    """The strongest channel's share of a position's total response, averaged over positions."""
    sizes = maps.permute(1, 2, 0).abs()
    return float(torch.nan_to_num((sizes.amax(2) / sizes.sum(2)).nanmean()))


def remarks(run: Run) -> list[str]:
    """Why a setting does nothing, or drowns the prediction."""
    if not run.settings.changed:
        return []
    layer, norm = run.settings.changed[0]
    said = []
    if isinstance(norm, Divisive):
        said += _why_idle(run, norm)
    elif pair_at(run, layer).after.amin() < 0:
        said.append(
            "It gives negative values, which the next layer never saw in training: "
            "the prediction shows that mismatch, not this method's merit."
        )
    last = list(run.network.card.norm_layers)[-1]
    strength = gain(run.as_trained.activations[last], run.activations[last])
    rounded = float(f"{strength:.2g}")  # so that 120 is not written 1.2e+02
    got = f"later layers get {rounded:g}× the strength that they were trained on"
    if strength < _SILENCED_BELOW:
        said.append(f"Silenced: {got}, so their biases outweigh the photo.")
    elif strength > _OVERDRIVEN_ABOVE:
        said.append(f"Overdriven: {got}, which inflates the confidence.")
    elif max(strength, 1 / strength) > _RESCALED_BY and not run.settings.keep_strength:
        said.append(f"Rescaled: {got}. “Keep overall strength” takes that part away.")
    return said


def _why_idle(run: Run, norm: Divisive) -> list[str]:
    if norm.beta == 0:
        return ["This LRN does nothing to the values: with β = 0 the divisor is 1."]
    if norm.alpha == 0 and norm.k == 1:
        return ["This LRN does nothing to the values: with α = 0 and k = 1 the divisor is 1."]
    divisor = f"k^β = {norm.k**norm.beta:.3g}"
    if norm.alpha == 0:
        return [f"No competition, but α = 0 still divides everything by {divisor}."]
    # Each layer's mean Σa², without computing the sums. A later layer may be far louder.
    cells = norm.n * norm.pooled_patch[0]
    sums = (cells * rms(run.input_of(layer)) ** 2 for layer, _ in run.settings.changed)
    if all(norm.alpha * each < _SWAMPED_BELOW * norm.k for each in sums):
        return [f"Almost no competition: k swamps α·Σa², so this just divides by {divisor}."]
    return []


def parameters_for(stage: Stage, panel: int) -> list[Parameter]:
    """A panel's parameters, in ranges that suit the layer that it acts on."""
    scene = stage.scene
    card, chosen = scene.card, scene.panels[panel]
    parameters = list(KINDS[chosen.shown_norm(card).kind].parameters)
    places = [
        name
        for name in (chosen.only, scene.shown_layer, *card.norm_layers)
        if name in card.norm_layers
    ]
    if not (places and card.norm_layers[places[0]].inserted):
        return parameters
    return [suited(each, rms(stage.original.input_of(places[0]))) for each in parameters]
