"""The normalization settings that an evaluation compares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from nin_viz.errors import InputError
from nin_viz.models.card import Card
from nin_viz.norms.kinds import Norm

_TYPES = {"alpha": float, "beta": float, "k": float, "n": int}


@dataclass(frozen=True)
class Variant:
    """Values that replace the trained ones in every normalization layer."""

    changes: Mapping[str, Any] = field(default_factory=dict)
    keep_strength: bool = False

    def norms(self, card: Card) -> dict[str, Norm]:
        if self.changes and not card.norm_layers:
            raise InputError(f"{card.title} has no normalization layer to change.")
        return {
            name: replace(layer.trained, **self.changes) for name, layer in card.norm_layers.items()
        }

    def __str__(self) -> str:
        values = " ".join(f"{name}={value:g}" for name, value in self.changes.items())
        return (values or "as trained") + (", strength kept" if self.keep_strength else "")


def variants(
    fixed: Mapping[str, float | None], sweeps: Sequence[str], keep_strength: bool
) -> list[Variant]:
    """As trained, then each combination of the `fixed` values and sweeps like "k=1,2"."""
    choices = {name: [value] for name, value in fixed.items() if value is not None}
    for sweep in sweeps:
        name, values = _parsed(sweep)
        if name in choices:
            raise InputError(f"{name} is given twice. Set it or sweep it, once.")
        choices[name] = values
    if not choices:
        if keep_strength:
            raise InputError("--keep-strength needs a changed setting, such as --alpha or --sweep.")
        return [Variant()]
    changes = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    return [Variant(), *(Variant(change, keep_strength) for change in changes)]


def _parsed(sweep: str) -> tuple[str, list[float]]:
    name, _, values = (part.strip() for part in sweep.partition("="))
    try:
        return name, [_TYPES[name](value) for value in values.split(",")]
    except KeyError, ValueError:
        raise InputError(
            f"A sweep is one of {', '.join(_TYPES)} with its values, "
            f"as in alpha=0,1e-4 or n=3,5, not {sweep!r}."
        ) from None
