import pytest
import torch
import torchvision
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional
from torchvision.models.resnet import BasicBlock

import nin_viz
from nin_viz import LRN, InputError
from nin_viz.models.layers import AveragePool, MaxPool
from nin_viz.models.shapes import output_shapes

ANSWERS = {"preset": "torchvision", "labels": "numbers"}


class Functional(nn.Module):
    def __init__(self):
        super().__init__()
        self.run, self.head = (
            nn.Conv2d(3, 6, 3, padding="same", bias=False),
            nn.Linear(6 * 4 * 4, 5),
        )

    def forward(self, x):
        x = functional.local_response_norm(self.run(x).relu(), 3, alpha=0.9, k=2)
        x = functional.max_pool2d(x, 3, 2, ceil_mode=True)
        return self.head(x.view(x.size(0), -1))


class Branching(Functional):
    def forward(self, x):
        return self.run(x).mean() + x


def with_statistics(module):
    for part in module.modules():
        if isinstance(part, nn.BatchNorm2d):
            for tensor in (part.running_mean, part.running_var, part.weight.data, part.bias.data):
                tensor.uniform_(0.5, 1.5)
    return module.eval()


def assert_same(network, module, size):
    batch = torch.randn(2, 3, size, size)
    with torch.no_grad():
        expected = module(batch)
        torch.testing.assert_close(
            network(batch), expected, rtol=0, atol=1e-5 * expected.abs().max()
        )


def test_a_forward_of_functions_keeps_its_own_lrn():
    module = Functional()
    network = nin_viz.import_model(module, size=8, **ANSWERS)
    assert_same(network, module, 8)
    assert [layer.trained for layer in network.card.norm_layers.values()] == [LRN(0.3, 0.75, 2, 3)]


def test_an_average_before_a_classifier_gives_class_maps_and_survives_saving(tmp_path, photo):
    layers = (
        nn.Conv2d(3, 4, 3, 2, 1),
        nn.BatchNorm2d(4),
        nn.ReLU(),
        nn.Dropout(),
        nn.AvgPool2d(8),
        nn.Flatten(),
        nn.Linear(4, 3),
    )
    module = with_statistics(nn.Sequential(*layers))
    nin_viz.save_model(nin_viz.import_model(module, size=16, **ANSWERS), tmp_path)
    network = nin_viz.load_model(tmp_path)
    assert_same(network, module, 16)
    run = network.run(photo)
    assert run.class_maps.shape == (3, 7, 9)
    torch.testing.assert_close(run.class_maps.mean((1, 2)), run.logits)


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (Branching(), "mean cannot be imported"),
        (nn.Sequential(nn.Conv2d(3, 4, 3, dilation=2)), "0 .* dilation"),
        (nn.Sequential(nn.Conv2d(3, 4, (1, 3))), "kernel_size"),
        (nn.Sequential(nn.Conv2d(3, 4, 3), nn.LeakyReLU()), "LeakyReLU"),
        (nn.Sequential(nn.Conv2d(3, 4, 3), nn.LocalResponseNorm(4)), "even"),
        (nn.Sequential(nn.Conv2d(3, 4, 3), nn.Linear(4, 4)), "not flattened"),
        (nn.Sequential(nn.Conv2d(1, 4, 3)), "takes 1 channels"),
    ],
)
def test_what_cannot_be_computed_is_refused_by_name(module, message):
    with pytest.raises(InputError, match=message):
        nin_viz.import_model(module)


def test_nothing_is_guessed(photo):
    with pytest.raises(InputError, match="does not say: size, mean, scale, labels"):
        nin_viz.import_model(Functional(), order="bgr")
    with pytest.raises(InputError, match="Is the size right"):
        nin_viz.import_model(Functional(), size=12, **ANSWERS)
    with pytest.raises(InputError, match="how photos are prepared"):
        nin_viz.import_model(Functional()).run(photo)


@pytest.mark.parametrize(("name", "suffix"), [("resnet18", ".safetensors"), ("alexnet", ".pth")])
def test_bare_weights_match_torchvision(tmp_path, name, suffix):
    module, path = (
        with_statistics(torchvision.models.get_model(name, num_classes=7)),
        tmp_path / f"w{suffix}",
    )
    if suffix == ".pth":
        torch.save({"state_dict": nn.DataParallel(module).state_dict()}, path)
    else:
        save_file(module.state_dict(), path)
    with pytest.raises(InputError, match=f"do not say their architecture.*fit: {name}"):
        nin_viz.import_model(path)
    assert_same(nin_viz.import_model(path, architecture=name, **ANSWERS), module.cpu(), 224)


def test_a_files_code_is_never_run(tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    torch.save({"weight": Marker()}, tmp_path / "model.pth")
    with pytest.raises(InputError, match="never run"):
        nin_viz.import_model(tmp_path / "model.pth", architecture="alexnet")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("suffix", [".caffemodel", ".onnx", ".pth", ".safetensors"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS pointer"),
        (b"\n<!DOCTYPE html><html>", "web page"),
        (b"\x12\xff\xff\x03abc", "cut short|damaged"),
    ],
)
def test_what_stands_in_place_of_weights_is_named(tmp_path, suffix, content, message):
    (path := tmp_path / f"model{suffix}").write_bytes(content)
    with pytest.raises(InputError, match=message):
        nin_viz.load_model(path)


@given(
    st.integers(2, 5),
    st.integers(1, 4),
    st.integers(0, 1),
    st.booleans(),
    st.integers(0, 1),
    st.integers(5, 12),
)
def test_predicted_pool_shapes_are_pytorchs(kernel, stride, padding, round_up, end, side):
    window = {
        "name": "pool",
        "kernel": kernel,
        "stride": stride,
        "padding": padding,
        "round_up": round_up,
    }
    for layer in (MaxPool(**window, end_padding=end), AveragePool(**window)):
        assert output_shapes([layer], side, 7) == [
            layer.build()(torch.zeros(1, 3, side, 7)).shape[1:]
        ]


def test_a_residual_block_can_make_the_class_maps():
    shortcut = nn.Sequential(nn.Conv2d(4, 6, 1), nn.BatchNorm2d(6))
    block = BasicBlock(4, 6, downsample=shortcut)
    module = nn.Sequential(nn.Conv2d(3, 4, 1), block, nn.AdaptiveAvgPool2d(1), nn.Flatten()).eval()
    network, batch = nin_viz.import_model(module), torch.rand(1, 3, 8, 8)
    assert len(network.card.labels) == 6
    torch.testing.assert_close(network(batch), module(batch))
