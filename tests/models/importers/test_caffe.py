import math
import os
import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe import read_caffe, read_mean
from nin_viz.models.importers.caffe.schema import Net
from nin_viz.norms.lrn import LRN
from nin_viz.norms.within_channel import WithinChannelLRN
from tests.models.importers.caffe_files import (
    Spec,
    conv,
    dense,
    lrn,
    noise,
    pool,
    small_alexnet,
    write_mean,
    write_model,
)

with_and_without_prototxt = pytest.mark.parametrize("files", [2, 1], ids=["prototxt", "alone"])
in_both_formats = pytest.mark.parametrize("old", [False, True], ids=["new", "old"])


def run(draft, batch):
    modules = [link.layer.build() for link in draft.links]
    for module, link in zip(modules, draft.links, strict=True):
        module.load_state_dict(link.weights)
    with torch.no_grad():
        return nn.Sequential(*modules)(torch.from_numpy(batch)).numpy()


def layers(draft):
    return [link.layer for link in draft.links]


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert np.abs(found - expected).max() <= 1e-4 * np.abs(expected).max()


def caffe_conv(maps, weight, stride=1, pad=0):
    padded = np.pad(maps, ((0, 0), (pad, pad), (pad, pad)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, weight.shape[2:], (1, 2))
    groups = len(maps) // weight.shape[1]
    pairs = zip(
        np.split(windows[:, ::stride, ::stride], groups), np.split(weight, groups), strict=True
    )
    return np.concatenate([np.einsum("cyxij,ocij->oyx", *pair) for pair in pairs])


def caffe_pool(maps, method, kernel, stride, pad, rounding=math.ceil):
    side = maps.shape[1]
    count = rounding((side + 2 * pad - kernel) / stride) + 1
    if pad and (count - 1) * stride >= side + pad:
        count -= 1
    pooled = np.empty((len(maps), count, count))
    for row, column in product(range(count), repeat=2):
        top, left = row * stride - pad, column * stride - pad
        bottom, right = min(top + kernel, side + pad), min(left + kernel, side + pad)
        cells = maps[:, max(top, 0) : bottom, max(left, 0) : right]
        area = (bottom - top) * (right - left)
        pooled[:, row, column] = cells.max((1, 2)) if method == "MAX" else cells.sum((1, 2)) / area
    return pooled


def caffe_lrn(maps, n, alpha, beta, k):
    sums = [(maps[max(0, c - n // 2) : c + n // 2 + 1] ** 2).sum(0) for c in range(len(maps))]
    return maps / (k + alpha / n * np.array(sums)) ** beta


@with_and_without_prototxt
@pytest.mark.parametrize("name", ["cifar10_nin", "cifar10_full"])
def test_real_models_match_their_references(name, files):
    if "NIN_VIZ_CAFFE" not in os.environ:
        pytest.skip("NIN_VIZ_CAFFE names no folder of Caffe models")
    stem = Path(os.environ["NIN_VIZ_CAFFE"]) / name
    paths = stem.with_suffix(".caffemodel"), stem.with_suffix(".prototxt")
    with np.load(stem.with_suffix(".reference.npz")) as reference:
        found = run(read_caffe(*paths[:files]), reference["inputs"])
        assert_close(found.squeeze(), reference["logits"].squeeze())


@with_and_without_prototxt
@in_both_formats
def test_a_small_alexnet_follows_caffes_rules(tmp_path, old, files):
    specs = small_alexnet()
    draft = read_caffe(*write_model(tmp_path, specs, old=old)[:files])
    (first, first_bias), (second,), (last, last_bias) = (spec.blobs for spec in specs if spec.blobs)
    image = noise(3, 12, 12)
    maps = np.maximum(caffe_conv(image, first, 2, 1) + first_bias[:, None, None], 0)
    maps = caffe_conv(caffe_pool(caffe_lrn(maps, 3, 0.03, 0.75, 2), "MAX", 3, 2, 0), second)
    assert_close(run(draft, image[None]).ravel(), last @ maps.ravel() + last_bias)
    assert " ".join(layer.name for layer in layers(draft)) == "conv1 relu1 norm1 pool1 conv2 fc"
    assert draft.size == 12


@pytest.mark.parametrize("method", ["MAX", "AVE"])
@pytest.mark.parametrize("window", [(3, 2, 0), (3, 2, 1), (2, 2, 1), (5, 3, 2), (2, 3, 1)])
@pytest.mark.parametrize("rounding", [math.ceil, math.floor])
def test_pools_treat_the_edge_as_caffe_does(tmp_path, method, window, rounding):
    text = "pool: {} kernel_size: {} stride: {} pad: {}".format(method, *window)
    text += " round_mode: FLOOR" * (rounding is math.floor)
    draft = read_caffe(*write_model(tmp_path, [pool("pool", text)]))
    for side in range(5, 9):
        maps = noise(3, side, side)
        assert_close(run(draft, maps[None])[0], caffe_pool(maps, method, *window, rounding))


def test_only_a_global_pool_is_a_global_average(tmp_path):
    specs = [
        pool("a", "pool: AVE kernel_h: 12 kernel_w: 12"),
        pool("b", "pool: AVE global_pooling: 1"),
    ]
    found = layers(read_caffe(*write_model(tmp_path, specs)))
    assert [layer.kind for layer in found] == ["average-pool", "global-average"]
    assert found[0].kernel == 12


def test_lrn_settings_are_in_the_papers_terms(tmp_path):
    within = lrn("within", "norm_region: WITHIN_CHANNEL local_size: 3 alpha: 0.9 beta: 0.6 k: 7")
    specs = [lrn("default", ""), lrn("alexnet", "alpha: 0.0001"), within]
    assert [layer.trained for layer in layers(read_caffe(*write_model(tmp_path, specs)))] == [
        LRN(0.2, 0.75, 1.0, 5),
        LRN(2e-5, 0.75, 1.0, 5),
        WithinChannelLRN(0.1, 0.6, 1.0, 3),
    ]
    maps = noise(3, 6, 6)
    found = run(read_caffe(*write_model(tmp_path, [within])), maps[None])[0]
    assert_close(found, maps / (1 + 0.9 * caffe_pool(maps**2, "AVE", 3, 1, 1)) ** 0.6)


def data(phase, crop):
    text = f"include {{ phase: {phase} }} transform_param {{ crop_size: {crop} mirror: true }}"
    return Spec("data", "Data", text, bottoms=(), tops=("data", "label"))


@with_and_without_prototxt
@in_both_formats
def test_a_training_definition_gives_its_test_phase(tmp_path, old, files):
    specs = [
        data("TEST", 9),
        data("TRAIN", 7),
        conv("conv", 3, 4, 9),
        Spec("noise", "Power", "exclude { phase: TEST }", tops=("conv",)),
        Spec("staged", "TanH", 'include { stage: "extra" }', tops=("conv",)),
        Spec("levelled", "TanH", "include { min_level: 1 }", tops=("conv",)),
        Spec("relu", "ReLU", 'include { phase: TEST not_stage: "extra" }', tops=("conv",)),
        Spec("split", "Split", tops=("a", "b")),
        Spec("top5", "Accuracy", "accuracy_param { top_k: 5 }", bottoms=("a", "label")),
        Spec("loss", "SoftmaxWithLoss", bottoms=("b", "label")),
    ]
    draft = read_caffe(*write_model(tmp_path, specs, header="", old=old)[:files])
    assert ([layer.name for layer in layers(draft)], draft.size) == (["conv", "relu"], 9)


def test_a_snapshot_is_read_unless_it_was_cut_before_its_loss(tmp_path):
    specs = [data("TRAIN", 7), conv("conv", 3, 4, 7), Spec("loss", "SoftmaxWithLoss")]
    assert read_caffe(write_model(tmp_path, specs, header="")[0]).size == 7
    with pytest.raises(InputError, match="truncated"):
        read_caffe(write_model(tmp_path, specs[:-1], header="")[0])


@with_and_without_prototxt
@pytest.mark.parametrize(
    ("header", "size"),
    [
        ('input: "data"', None),
        ('input: "data" input_shape { dim: [1, 3, 8, 8] }', 8),
        ('layer { type: "Input" top: "data" input_param { shape { dim: [1, 3, 9, 9] } } }', 9),
        ('layer { type: "Data" top: "data" data_param { crop_size: 10 backend: LMDB } }', 10),
        ('layer { type: "Data" top: "data" }', None),
    ],
)
def test_the_size_is_the_files(tmp_path, header, size, files):
    paths = write_model(tmp_path, [conv("conv", 3, 2, 1)], header=header)
    assert read_caffe(*paths[:files]).size == size


def test_an_oblong_input_is_refused(tmp_path):
    header = 'input: "data" input_shape { dim: [1, 3, 8, 6] }'
    with pytest.raises(InputError, match="8 × 6"):
        read_caffe(*write_model(tmp_path, [conv("conv", 3, 2, 1)], header=header))


@with_and_without_prototxt
@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (conv("x", 4, 4, 3, "dilation: 2"), "dilation"),
        (conv("x", 4, 4, 3, "kernel_size: 1"), "kernel of 3 × 1"),
        (conv("x", 4, 4, 3, "pad_h: 1"), "pad of 1 × 0"),
        (conv("x", 4, 4, 3, "stride: 0"), "stride"),
        (conv("x", 4, 4, 3, "pad: 4000000000"), "pad"),
        (conv("x", 4, 4, 3, "axis: 2"), "axis"),
        (conv("x", 4, 3, 3, group=2), "group"),
        (conv("x", 4, 4, 3, bottoms=("data",)), "branch"),
        (conv("x", 4, 4, 3, bottoms=("nothing",)), "nothing"),
        (conv("x", 4, 4, 3, tops=("first",)), "in place"),
        (replace(conv("x", 4, 4, 3), blobs=()), "0 arrays"),
        (replace(conv("x", 4, 4, 3), blobs=(noise(4, 4, 2, 2), noise(4))), "does not fit"),
        (replace(dense("x", 4, 4), blobs=(noise(4, 4), noise(3))), "3 biases"),
        (replace(dense("x", 4, 4), blobs=(noise(4, 4) * np.nan, noise(4))), "not finite"),
        (dense("x", 4, 4, "transpose: true"), "transpose"),
        (dense("x", 4, 4, "axis: 2"), "axis"),
        (pool("x", "pool: STOCHASTIC kernel_size: 2"), "STOCHASTIC"),
        (pool("x", "global_pooling: true"), "global_pooling"),
        (pool("x", "kernel_h: 2 kernel_w: 3"), "kernel of 2 × 3"),
        (pool("x", "kernel_size: 3 pad: 2"), "pad"),
        (pool("x", "kernel_size: 1 stride: 2"), "stride"),
        (pool("x", "kernel_size: 2", tops=("x", "mask")), "2 tops"),
        (lrn("x", "local_size: 4"), "even"),
        (lrn("x", "alpha: -1"), "alpha"),
        (Spec("x", "ReLU", "relu_param { negative_slope: 0.1 }"), "negative_slope: 0.1"),
        (Spec("x", "Softmax", "softmax_param { axis: 2 }"), "axis"),
        (Spec("x", "Flatten", "flatten_param { end_axis: 2 }"), "end_axis"),
        (Spec("x", "Softmax", bottoms=("data",)), "branch"),
        (Spec("x", "Eltwise", "eltwise_param { operation: SUM }"), "Eltwise"),
        (Spec("x", "Concat", bottoms=("data", "first")), "Concat"),
        (Spec("x", "BatchNorm", "batch_norm_param { eps: 0.1 }"), "BatchNorm"),
    ],
)
def test_what_cannot_be_computed_is_refused_by_name(tmp_path, spec, cause, files):
    paths = write_model(tmp_path, [conv("first", 3, 4, 1), spec])
    with pytest.raises(InputError, match=f"Layer 'x': .*{cause}"):
        read_caffe(*paths[:files])


@pytest.mark.parametrize("kind", ["Softmax", "Flatten"])
def test_a_layer_is_not_dropped_where_it_matters(tmp_path, kind):
    with pytest.raises(InputError, match=f"follows a {kind}"):
        read_caffe(*write_model(tmp_path, [Spec("early", kind), lrn("norm", "")]))


def test_a_forks_field_is_refused(tmp_path):
    weights, definition = write_model(tmp_path, [pool("x", "kernel_size: 2 ceil_mode: false")])
    with pytest.raises(InputError, match=r"Line 2 .* ceil_mode"):
        read_caffe(weights, definition)
    for extra, number in (b"\x78\x01", 15), (b"\x08\x07", 1):  # a new field, a new method
        net = Net.FromString(write_model(tmp_path, [pool("x", "kernel_size: 2")])[0].read_bytes())
        net.layer[0].pooling_param.MergeFromString(extra)
        weights.write_bytes(net.SerializeToString())
        with pytest.raises(InputError, match=f"Field {number} of pooling_param"):
            read_caffe(weights)


def test_weights_that_share_a_name_are_told_apart_only_by_place(tmp_path):
    specs = [conv("same", 3, 4, 1), conv("same", 4, 2, 1, tops=("out",))]
    weights, definition = write_model(tmp_path, specs)
    assert [layer.outputs for layer in layers(read_caffe(weights))] == [4, 2]
    with pytest.raises(InputError, match="2 layers of that name"):
        read_caffe(weights, definition)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_prototxt_reads_the_same_as_editors_save_it(tmp_path, encoding, newline):
    weights, definition = write_model(tmp_path, small_alexnet())
    expected = layers(read_caffe(weights, definition))
    text = "# réseau\n" + definition.read_text().replace("\n", "\t# layer { \n")
    definition.write_text(text, encoding=encoding, newline=newline)
    assert layers(read_caffe(weights, definition)) == expected


@pytest.mark.parametrize(
    ("index", "content", "cause"),
    [
        (0, b"", "no layers"),
        (0, b"\x89HDF\r\n\x1a\n", "HDF5"),
        (0, b"\x12\x02\x0a\x00", "V0"),
        (0, b"\x12\xff\xff\xff\xff\x07", "truncated"),
        (1, b'net: "train.prototxt" base_lr: 0.01', "no layers"),
        (1, b"layer {} layers {}", "mixes"),
        (1, b'layer { name: "conv', "truncated"),
        pytest.param(1, b"a { " * 5000, "damaged", id="deep"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, index, content, cause):
    paths = write_model(tmp_path, small_alexnet())
    paths[index].write_bytes(content)
    with pytest.raises(InputError, match=f"{paths[index].name} .*{cause}"):
        read_caffe(*paths)


def test_a_declared_shape_allocates_nothing(tmp_path):
    weights, _ = write_model(tmp_path, [dense("fc", 4, 4)])
    net = Net.FromString(weights.read_bytes())
    net.layer[0].blobs[0].shape.dim[1] = 2**50
    weights.write_bytes(net.SerializeToString())
    with pytest.raises(InputError, match="holds 16 numbers"):
        read_caffe(weights)
    with (tmp_path / "mean.npy").open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (3, 2**20, 2**20)}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="truncated"):
        read_mean(tmp_path / "mean.npy")


@in_both_formats
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(3, 4, 5), (1, 3, 4, 5)])
def test_a_mean_keeps_its_channel_order(tmp_path, old, dtype, shape):
    array = noise(*shape).astype(dtype)
    np.save(tmp_path / "mean.npy", array)
    for path in tmp_path / "mean.npy", write_mean(tmp_path / "mean.binaryproto", array, old):
        mean = read_mean(path)
        assert mean.dtype == torch.float32
        assert np.array_equal(mean.numpy(), array.reshape(3, 4, 5))


@pytest.mark.parametrize(
    ("array", "cause"),
    [(noise(4, 5, 3), "shaped"), (np.array([{}]), "no numbers"), (np.array(["a"]), "not real")],
)
def test_other_arrays_are_no_mean(tmp_path, array, cause):
    np.save(tmp_path / "mean.npy", array)
    with pytest.raises(InputError, match=cause):
        read_mean(tmp_path / "mean.npy")


@pytest.mark.filterwarnings("ignore")  # NumPy's and protobuf's remarks on damaged text
@in_both_formats
@pytest.mark.parametrize("target", ["weights", "definition", "binaryproto", "npy"])
def test_a_damaged_file_is_read_or_refused(tmp_path, old, target):
    weights, definition = write_model(tmp_path, small_alexnet(), old=old)
    binary = write_mean(tmp_path / "mean.binaryproto", noise(3, 2, 2), old)
    np.save(npy := tmp_path / "mean.npy", noise(3, 2, 2))
    path, read = {
        "weights": (weights, lambda: read_caffe(weights)),
        "definition": (definition, lambda: read_caffe(weights, definition)),
        "binaryproto": (binary, lambda: read_mean(binary)),
        "npy": (npy, lambda: read_mean(npy)),
    }[target]
    whole, chance, refused = path.read_bytes(), random.Random(old), 0
    for trial in range(300):
        damaged = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged if trial % 4 else whole[: chance.randrange(len(whole))])
        try:
            read()
        except InputError:
            refused += 1
    assert refused >= 75
