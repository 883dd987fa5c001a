import itertools
import math
import random
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from nin_viz.errors import InputError
from nin_viz.models.importers.onnx_graph import read_onnx
from nin_viz.norms.lrn import LRN

SHIPPED = Path(onnx.__file__).parent / "backend/test/data/light"


def noise(*shape):
    return np.random.default_rng(shape).random(shape, np.float32) * 2 - 1


def run(links, batch):
    with torch.device("meta"):
        modules = [link.layer.build() for link in links]
    for module, link in zip(modules, links, strict=True):
        module.load_state_dict(link.weights, assign=True)
    with torch.no_grad():
        return nn.Sequential(*modules)(torch.from_numpy(batch)).flatten(1).numpy()


def runtime(path, batch):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return session.run(None, {session.get_inputs()[0].name: batch})[0].reshape(len(batch), -1)


def error(found, expected):
    assert found.shape == expected.shape
    return np.abs(found - expected).max() / np.abs(expected).max()


def step(operator, *inputs, **attributes):
    return operator, inputs, attributes


def chain(*steps, shape=(1, 3, 8, 8), opset=22):
    """Each step takes the last one's output, then arrays or other tensors' names."""
    nodes, stored = [], []
    for index, (operator, inputs, attributes) in enumerate(steps):
        names = [f"t{index}"]
        for value in inputs:
            if not isinstance(value, str):
                stored.append(numpy_helper.from_array(np.asarray(value), f"c{len(stored)}"))
            names.append(value if isinstance(value, str) else stored[-1].name)
        nodes.append(helper.make_node(operator, names, [f"t{index + 1}"], **attributes))
    first = helper.make_tensor_value_info("t0", TensorProto.FLOAT, shape)
    last = helper.make_tensor_value_info(f"t{len(steps)}", TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "chain", [first], [last], stored)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.onnx"


def read(path, model):
    path.write_bytes(model.SerializeToString())
    return read_onnx(path)


CONV = step("Conv", noise(4, 3, 3, 3), noise(4))
AVERAGE, FLATTEN, RELU = step("GlobalAveragePool"), step("Flatten"), step("Relu")
SMALL = (
    CONV,
    RELU,
    step("LRN", size=3, alpha=0.3),
    step("MaxPool", kernel_shape=[3, 3], strides=[2, 2], pads=[0, 0, 1, 1]),
    step("AveragePool", kernel_shape=[2, 2], strides=[2, 2], ceil_mode=1),
    step("Reshape", [1, 16]),
    step("Dropout", np.float32(0.5), False),
    step("Gemm", noise(2, 16), noise(2), transB=1),
)


@pytest.mark.parametrize(
    ("name", "lrn"), [("bvlc_alexnet", LRN(2e-5, 0.75, 1, 5)), ("zfnet512", LRN(1e-4, 0.75, 2, 5))]
)
def test_shipped_graphs_match_onnx_runtime(path, name, lrn):
    model = onnx.load(SHIPPED / f"light_{name}.onnx")
    graph, model.ir_version = model.graph, 4  # from which weights need not be inputs
    shapes = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in [node for node in graph.node if node.op_type == "ConstantOfShape"]:
        shape = shapes[node.input[0]].tolist()
        weights = noise(*shape) * math.sqrt(6 / math.prod(shape[1:]))
        graph.initializer.append(numpy_helper.from_array(weights, node.output[0]))
        graph.node.remove(node)
    draft = read(path, model)
    graph.output[0].name = graph.node.pop().input[0]  # the logits, before the softmax
    onnx.save(model, path)
    batch = noise(1, 3, 224, 224) * 128
    expected = runtime(path, batch)
    path.unlink()  # hundreds of megabytes

    assert error(run(draft.links, batch), expected) < 1e-5
    assert (draft.size, draft.links[0].layer.name) == (224, "conv1")
    norms = [link.layer for link in draft.links if link.layer.kind == "normalize"]
    assert [layer.trained for layer in norms] == [lrn, lrn]
    without = [link for link in draft.links if link.layer not in norms]
    assert error(run(without, batch), expected) > 0.1


class Classic(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 8, 5, 2, 2),
            nn.ReLU(),
            nn.MaxPool2d(3, 2, ceil_mode=True),
            nn.Conv2d(8, 6, 3, groups=2, bias=False),
            nn.AvgPool2d(3, 2, 1),
            nn.AdaptiveAvgPool2d(3),
        )
        self.head = nn.Sequential(nn.Dropout(), nn.Linear(54, 9, bias=False), nn.Linear(9, 5))

    def forward(self, batch):
        maps = self.features(batch)
        return self.head(maps.view(maps.size(0), -1))


def small_nin():
    layers = nn.Conv2d(3, 16, 5), nn.ReLU(), nn.Conv2d(16, 5, 1), nn.ReLU()
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamo", [True, False], ids=["default", "legacy"])
@pytest.mark.parametrize(("build", "any_batch"), [(Classic, 0), (Classic, 1), (small_nin, 0)])
def test_pytorch_exports_match_onnx_runtime(path, build, any_batch, dynamo):
    torch.manual_seed(0)
    batch = noise(2, 3, 32, 32)
    options = {"dynamic_shapes": [{0: "n"}]} if dynamo else {"dynamic_axes": {"x": {0: "n"}}}
    torch.onnx.export(
        build().eval(),
        (torch.from_numpy(batch),),
        path,
        input_names=["x"],
        dynamo=dynamo,
        **(options if any_batch else {}),
    )
    draft = read_onnx(path)
    assert error(run(draft.links, batch), runtime(path, batch)) < 1e-5
    assert draft.size == 32
    assert sum(link.layer.kind == "average-pool" for link in draft.links) == (build is Classic)


@pytest.mark.parametrize("opset", [12, 22])
@pytest.mark.parametrize(
    ("operator", "more"),
    [("MaxPool", {}), ("AveragePool", {}), ("AveragePool", {"count_include_pad": 1})],
)
def test_pools_match_at_their_edges(path, operator, more, opset):
    for side, kernel, stride, pad, up in itertools.product((5, 6), (2, 3), (2, 3), (0, 1), (0, 1)):
        window = {"kernel_shape": [kernel] * 2, "strides": [stride] * 2, "pads": [pad] * 4}
        batch = noise(1, 3, side, side)
        pool = step(operator, ceil_mode=up, **window, **more)
        draft = read(path, chain(pool, shape=batch.shape, opset=opset))
        assert error(run(draft.links, batch), runtime(path, batch)) < 1e-6, (side, pool)


@pytest.mark.parametrize(
    ("opset", "steps"),
    [
        (22, SMALL),
        (22, [step("Conv", noise(6, 1, 3, 3), group=3, auto_pad="SAME_UPPER"), AVERAGE]),
        (22, [step("MaxPool", kernel_shape=[3, 3], strides=[2, 2], pads=[1, 1, 2, 2])]),
        (22, [CONV, step("ReduceMean", [-1, -2]), step("Identity"), step("Reshape", [0, -1])]),
        (13, [step("ReduceMean", axes=[2, 3], keepdims=0), step("Gemm", noise(3, 2))]),
        (7, [FLATTEN, step("MatMul", noise(192, 2)), step("Add", noise(2)), RELU]),
        (22, [FLATTEN, step("Gemm", noise(192, 2), noise(1, 2), alpha=0.5, beta=3.0)]),
    ],
)
def test_other_spellings_match_onnx_runtime(path, opset, steps):
    batch = noise(1, 3, 8, 8)
    draft = read(path, chain(*steps, opset=opset))
    assert error(run(draft.links, batch), runtime(path, batch)) < 1e-5


@pytest.mark.parametrize("shape", [("n", 3, "h", "w"), (1, 3, 8, 9), None])
def test_size_is_left_open_unless_fixed_and_square(path, shape):
    assert read(path, chain(*SMALL, shape=shape)).size is None


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([step("Tanh"), step("Sigmoid")], "Sigmoid, Tanh"),
        ([step("Relu", domain="custom")], "custom.Relu"),
        ([step("Relu", slope=0.1)], "slope"),
        ([RELU, step("Add", "t0")], "branches at 't0'"),
        ([RELU, step("Concat", "t0", axis=1)], "joins branches"),
        ([CONV, step("Add", noise(4, 1, 1))], "dense layer's bias"),
        ([step("LRN", size=4)], "LRN.*size is 4"),
        ([step("LRN", size=3, bias=0.0)], "bias must be"),
        ([step("Conv", noise(4, 3, 3, 3), dilations=[2, 2])], "dilations"),
        ([step("Conv", noise(4, 3, 3, 1))], "kernel_shape"),
        ([step("Conv", noise(4, 3, 3, 3), pads=[0, 0, 1, 1])], "pads"),
        ([step("Conv", noise(4, 3, 3, 3), strides=[2, 2], auto_pad="SAME_UPPER")], "auto_pad"),
        ([step("Conv", noise(4, 3, 3, 3) * np.nan)], "not finite"),
        ([step("Conv", np.ones((4, 3, 3, 3), np.int8))], "INT8"),
        ([step("MaxPool", kernel_shape=[3, 3], pads=[2] * 4)], "too wide"),
        ([step("MaxPool", kernel_shape=[3, 3], pads=[0, 0, 1, 1], ceil_mode=1)], "ceil_mode"),
        ([step("ReduceMean", [1, 2])], "axes"),
        ([step("Flatten", axis=2)], "axis 2"),
        ([step("Reshape", [-1, 64])], "one row for each image"),
        ([step("MatMul", noise(8, 2))], "not been flattened"),
        ([FLATTEN, step("Gemm", noise(192, 2), transA=1)], "transA"),
        ([step("Dropout", "", True)], "training_mode"),
        ([AVERAGE, step("Softmax")], "axis -1"),
        ([AVERAGE, FLATTEN, step("Softmax"), RELU], "follows a Softmax"),
        ([CONV, FLATTEN], "flattened maps"),
    ],
)
def test_refuses_by_name(path, steps, cause):
    with pytest.raises(InputError, match=cause):
        read(path, chain(*steps))


def test_refuses_old_opsets_and_second_outputs(path):
    with pytest.raises(InputError, match="opset 6"):
        read(path, chain(RELU, opset=6))
    model = chain(CONV, RELU)
    model.graph.output.add(name="t1")
    with pytest.raises(InputError, match="one output"):
        read(path, model)


def test_external_weights_come_only_from_the_models_folder(tmp_path):
    path, data = tmp_path / "model/model.onnx", tmp_path / "model/weights"
    path.parent.mkdir()
    onnx.save(chain(CONV), path, save_as_external_data=True, location=data.name, size_threshold=0)
    assert np.array_equal(read_onnx(path).links[0].weights["bias"], noise(4))

    outside = data.rename(tmp_path / "weights")
    with pytest.raises(InputError, match="'weights' is missing"):
        read_onnx(path)
    data.write_bytes(outside.read_bytes()[:-1])
    with pytest.raises(InputError, match="truncated"):
        read_onnx(path)
    (path.parent / "link").symlink_to(outside)
    model = onnx.load(path, load_external_data=False)
    for location in ("../weights", str(outside), "link"):
        model.graph.initializer[0].external_data[0].value = location
        with pytest.raises(InputError, match="outside the model's own folder"):
            read(path, model)


@pytest.mark.parametrize("count", [2**40, -1])
def test_declared_sizes_are_not_trusted(path, count):
    model = chain(CONV)
    model.graph.initializer[0].dims[0] = count
    with pytest.raises(InputError, match="damaged"):
        read(path, model)


def test_every_truncation_is_called_one(path):
    whole = chain(*SMALL).SerializeToString()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="truncated"):
            read_onnx(path)


def test_damaged_files_are_refused_or_still_run(path):
    whole, draw = chain(*SMALL).SerializeToString(), random.Random(0)
    refused = 0
    for _ in range(3000):
        data = bytearray(whole)
        for _ in range(draw.randint(1, 3)):
            data[draw.randrange(len(data))] = draw.choice([draw.randrange(8), draw.randrange(256)])
        path.write_bytes(data)
        try:
            draft = read_onnx(path)
        except InputError:
            refused += 1
        else:
            side = draft.size or 8
            assert run(draft.links, noise(1, 3, side, side)).shape == (1, 2)
    assert 1000 < refused < 3000
