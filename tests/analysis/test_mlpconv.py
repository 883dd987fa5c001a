import pytest

from nin_viz import LRN
from nin_viz.analysis.mlpconv import blocks
from nin_viz.models.catalogue import cards
from nin_viz.models.geometry import parameter_count


def test_only_a_nin_has_blocks(nin):
    assert [block[0].conv.name for block in blocks(nin.card)] == [
        "conv1",
        "conv2",
        "conv3",
        "conv4",
    ]
    assert blocks(cards()["alexnet-imagenet"]) == []


@pytest.mark.parametrize("cell", [(0, 0), (3, 4), (-1, -1)])
def test_the_terms_and_the_bias_add_up_to_the_networks_value(nin, photo, cell):
    run = nin.run(photo, LRN(k=3))
    for step in (step for block in blocks(nin.card) for step in block):
        maps = run.activations[step.conv.name]
        row, column = cell[0] % maps.shape[1], cell[1] % maps.shape[2]
        total = step.terms(run, 5, row, column).sum().item() + step.bias(run, 5)
        assert total == pytest.approx(maps[5, row, column].item(), abs=1e-2)


def test_parameter_counts_are_pytorchs(model):
    for layer in model.card.layers:
        weights = model.get_submodule(layer.name).parameters()
        assert parameter_count(layer) == sum(each.numel() for each in weights)
