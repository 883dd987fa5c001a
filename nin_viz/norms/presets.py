"""Settings worth trying."""

from typing import NamedTuple

from nin_viz.norms.conventions import CONVENTIONS
from nin_viz.norms.lrn import LRN, OFF


class Preset(NamedTuple):
    title: str
    norm: LRN | None
    keep_strength: bool = False


PRESETS = {
    "off": Preset("LRN off", OFF),
    "trained": Preset("As trained", None),
    "paper": Preset("The paper", LRN()),
    "caffe-alexnet": Preset("Caffe's AlexNet", LRN(alpha=2e-5, k=1.0)),
    "zfnet": Preset("ZFNet", LRN(alpha=1e-4, k=2.0)),
    **{
        name: Preset(f"{convention.title}'s defaults", convention.read(convention.defaults))
        for name, convention in CONVENTIONS.items()
        if name != "paper"
    },
    "rescale": Preset("No competition (α = 0)", LRN(alpha=0.0)),
    "fierce": Preset("Fierce competition", LRN(alpha=1e-3, beta=1.5, k=2.0, n=9), True),
    "level": Preset("Level out the contrast", LRN(alpha=1.0, beta=0.5, k=1.0, n=31), True),
}
