"""What a run may do differently from training."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from nin_viz.errors import InputError
from nin_viz.models.card import Card
from nin_viz.models.layers import Normalize
from nin_viz.norms.batch import BatchNorm
from nin_viz.norms.kinds import Norm

Norms = Norm | Mapping[str, Norm] | None


@dataclass(frozen=True)
class Settings:
    """Equal settings give equal results, however they were written. The default is as trained."""

    changed: tuple[tuple[str, Norm], ...] = ()
    keep_strength: bool = False

    @classmethod
    def of(cls, card: Card, norm: Norms, keep_strength: bool = False) -> Settings:
        """`norm` is one for every normalization layer, or one for each layer that it names."""
        places = card.norm_layers
        if norm is None:
            return cls()
        wanted = norm if isinstance(norm, Mapping) else dict.fromkeys(places, norm)
        for name, value in wanted.items():
            if name not in places:
                raise InputError(
                    f"{card.title} has no normalization layer named {name!r}. "
                    f"It has: {', '.join(places) or 'none'}."
                )
            if not isinstance(value, Norm):
                raise InputError(f"norm must be a normalization such as LRN(), not {value!r}.")
        changed = tuple(
            (name, _with_statistics(wanted[name], layer))
            for name, layer in places.items()
            if wanted.get(name, layer.trained) != layer.trained
        )
        return cls(changed, keep_strength and bool(changed))


def _with_statistics(norm: Norm, layer: Normalize) -> Norm:
    if isinstance(norm, BatchNorm) and not norm.mean:
        return replace(norm, mean=layer.mean, variance=layer.variance)
    return norm
