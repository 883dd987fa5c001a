import numpy as np
import pytest
import torch

from nin_viz.images.decode import Photo
from nin_viz.models.catalogue import cards
from nin_viz.models.geometry import channel_counts, grids


def test_alexnets_grids_by_hand():
    found = grids(cards()["alexnet-imagenet"])
    fields = {name: (found[name].field, found[name].step) for name in ("conv1", "conv2", "pool5")}
    assert fields == {"conv1": (11, 4), "conv2": (51, 8), "pool5": (195, 32)}
    assert "fc6" not in found


@pytest.mark.parametrize(("layer", "row", "column"), [("conv1", 0, 9), ("conv2", 11, 20)])
def test_a_receptive_field_holds_the_pixels_with_a_gradient(model, layer, row, column):
    torch.manual_seed(0)
    maps = batch = (50 * torch.randn(1, 3, 224, 256)).requires_grad_()
    for name in model.card.names[: model.card.names.index(layer) + 1]:
        maps = model.get_submodule(name)(maps)
    (gradient,) = torch.autograd.grad(maps[0, :, row, column].square().sum(), batch)
    ys, xs = gradient[0].abs().sum(0).nonzero().T.tolist()
    box = grids(model.card)[layer].receptive_field(row, column, (224, 256))
    assert box.scaled(256, 224) == pytest.approx((min(xs), min(ys), max(xs) + 1, max(ys) + 1))


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (4000, 3), (500, 300)])
def test_any_shape_of_photo_runs_with_the_cards_channel_counts(model, shape):
    run = model.run(Photo(np.full((*shape, 3), 200, np.uint8)))
    assert {name: len(maps) for name, maps in run.activations.items()} == channel_counts(model.card)
    assert run.logits.isfinite().all()
