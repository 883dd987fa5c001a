import pytest
import torch
from torch import nn
from torch.nn import functional

import nin_viz
from nin_viz.models.catalogue import shared_model


class Port(nn.Module):
    """AlexNet as someone would write it, with a place for each slip."""

    def __init__(
        self, alpha=5e-4, k=2.0, beta=0.75, swapped=False, ceil=False, flip=False, by_hand=False
    ):
        super().__init__()
        source = nin_viz.load_model("alexnet-imagenet")
        self.convs = nn.ModuleList(source.get_submodule(f"conv{i}") for i in range(1, 6))
        self.fcs = nn.ModuleList(
            nn.Linear(*source.get_submodule(f"fc{i}").weight.shape[::-1]) for i in (6, 7, 8)
        )
        for index, fc in enumerate(self.fcs, 6):
            fc.load_state_dict(source.get_submodule(f"fc{index}").state_dict())
        self.lrn = nn.LocalResponseNorm(5, alpha, beta, k)
        self.pool = nn.MaxPool2d(3, 2, ceil_mode=ceil)
        self.drop = nn.Dropout()
        self.swapped, self.flip, self.by_hand = swapped, flip, by_hand

    def normalize(self, x):
        if not self.by_hand:
            return self.lrn(x)
        mean = functional.avg_pool3d(x[:, None] ** 2, (5, 1, 1), 1, (2, 0, 0))[:, 0]
        return x / (self.lrn.k + self.lrn.alpha * mean) ** self.lrn.beta

    def forward(self, x):
        x = x.flip(1) if self.flip else x
        for index, conv in enumerate(self.convs):
            x = functional.relu(conv(x), inplace=True)
            if index < 2:
                x = self.normalize(self.pool(x)) if self.swapped else self.pool(self.normalize(x))
        x = self.pool(x).flatten(1)
        for fc in self.fcs[:2]:
            x = self.drop(fc(x).relu())
        return self.fcs[2](x)


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize(
    ("slip", "layer", "cause"),
    [
        ({}, None, ""),
        ({"alpha": 25e-4}, "norm1", "α was not divided by n"),
        ({"alpha": 1e-4}, "norm1", "once too often. PyTorch divides it, so pass alpha=0.0005"),
        ({"k": 1.0}, "norm1", "wrong k: 1, not 2"),
        ({"alpha": 1e-4, "k": 1.0}, "norm1", "alpha=0.0005. The port has the wrong k: 1, not 2"),
        ({"beta": 0.5}, "norm1", "wrong beta: 0.5, not 0.75"),
        ({"swapped": True}, "norm1", "LRN and pooling are swapped"),
        ({"flip": True}, "conv1", "Red and blue are swapped"),
        ({"alpha": 7e-4, "k": 3.0}, "norm1", ""),
    ],
)
def test_each_slip_is_found_where_it_is(photo, by_hand, slip, layer, cause):
    port = Port(**slip, by_hand=by_hand)
    found = nin_viz.diff(shared_model("alexnet-imagenet"), port, photo)
    assert (found.first, bool(found.cause)) == (layer, bool(cause))
    assert cause in str(found)
    assert port.drop.training
    assert not port.lrn._forward_hooks


def test_a_pool_that_rounds_up_is_found_even_though_the_port_then_crashes(photo):
    torch.manual_seed(0)

    def alexnet(ceil):
        stem = (
            nn.Conv2d(3, 8, 11, 4),
            nn.ReLU(),
            nn.LocalResponseNorm(5),
            nn.MaxPool2d(3, 2, ceil_mode=ceil),
        )
        return nn.Sequential(*stem, nn.Flatten(), nn.Linear(8 * 26 * 26, 4))

    right, port = alexnet(False), alexnet(True)
    port.load_state_dict(right.state_dict())
    found = nin_viz.diff(
        nin_viz.import_model(right, size=224, preset="rgb-255", labels="numbers"), port, photo
    )
    assert found.first == "3"
    assert "should round down" in found.cause
    assert "shapes cannot be multiplied" in found.crash
