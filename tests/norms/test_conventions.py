import re
import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import nin_viz
from nin_viz import LRN, InputError
from nin_viz.norms.conventions import CONVENTIONS, Numbers, translate
from nin_viz.norms.kinds import parameter_values
from nin_viz.norms.presets import PRESETS

BATCH = np.random.default_rng(0).uniform(20, 150, (2, 9, 3, 4)).astype(np.float32)
NORMS = st.builds(
    LRN, st.floats(1e-6, 1), st.floats(0.1, 2), st.floats(0.1, 9), st.sampled_from([1, 3, 7])
)
ONNX_DATA = Path(onnx.__file__).parent / "backend/test/data"


def run_line(line):
    return eval(line, {"torch": torch, "onnx": onnx, "nin_viz": nin_viz})


def from_node(node):
    given = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
    defaults = CONVENTIONS["onnx"].defaults
    values = (
        given.get(name, default)
        for name, default in zip(CONVENTIONS["onnx"].names, defaults, strict=True)
    )
    return CONVENTIONS["onnx"].read(Numbers(*values))


def onnx_runtime(node):
    x, y = (
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, BATCH.shape)
        for name in "xy"
    )
    graph = onnx.helper.make_graph([node], "lrn", [x], [y])
    model = onnx.helper.make_model(
        graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 13)]
    )
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": BATCH})[0]


@given(NORMS)
def test_the_copied_lines_compute_the_same(lrn):
    lines = translate("paper", CONVENTIONS["paper"].write(lrn))
    expected = lrn(torch.tensor(BATCH))
    for name in ("paper", "pytorch"):
        np.testing.assert_allclose(
            run_line(lines[name].line)(torch.tensor(BATCH)), expected, rtol=2e-5
        )
    # ONNX Runtime subtracts from running sums, which costs it some precision.
    np.testing.assert_allclose(onnx_runtime(run_line(lines["onnx"].line)), expected, rtol=1e-4)


def test_onnxs_reference_cases():
    from onnx.backend.test.case import node

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import onnx.backend.test.case.node.lrn  # noqa: F401 (registers the cases)
    cases = [case for case in node._NodeTestCases if case.name.startswith("test_lrn")]
    assert len(cases) >= 2
    for case in cases:
        (inputs,), (outputs,) = case.data_sets[0]
        np.testing.assert_allclose(
            from_node(case.model.graph.node[0])(torch.tensor(inputs)), outputs, rtol=2e-5
        )


@pytest.mark.parametrize(
    ("preset", "file"), [("zfnet", "zfnet512"), ("caffe-alexnet", "bvlc_alexnet")]
)
def test_presets_match_the_published_graphs(preset, file):
    graph = onnx.load(ONNX_DATA / f"light/light_{file}.onnx").graph
    found = from_node(next(node for node in graph.node if node.op_type == "LRN"))
    assert parameter_values(found) == pytest.approx(parameter_values(PRESETS[preset].norm))


def test_pytorchs_defaults_are_pytorchs():
    batch = torch.tensor(BATCH)
    torch.testing.assert_close(PRESETS["pytorch"].norm(batch), torch.nn.LocalResponseNorm(5)(batch))


def test_the_paper_in_tensorflow_and_caffe_by_hand():
    lines = translate("pytorch", Numbers(5e-4, 0.75, 2, 5))
    assert lines["tensorflow"].line.endswith("depth_radius=2, bias=2.0, alpha=0.0001, beta=0.75)")
    assert lines["caffe"].line == "lrn_param { local_size: 5 alpha: 0.0005 beta: 0.75 k: 2.0 }"
    assert PRESETS["tensorflow"].norm == LRN(1, 0.5, 1, 11)


@pytest.mark.parametrize("source", ["pytorch", "onnx", "caffe"])
def test_an_even_window_has_no_equivalent(source):
    lines = translate(source, Numbers(1, 0.75, 1, 4))
    assert [name for name, each in lines.items() if each.line] == [source] * (source != "caffe")
    assert all(re.search("even", each.remark) for each in lines.values())


def test_numbers_are_read_as_people_type_them():
    assert CONVENTIONS["pytorch"].parse([" 1E−4", "0,750", "2,", "5.0"]) == Numbers(
        1e-4, 0.75, 2, 5
    )


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (("x", "1", "1", "1"), "alpha must be a number"),
        (("nan", "1", "1", "1"), "alpha must be a finite"),
        (("1", "1", "1,000", "1"), "bias: that comma"),
        (("1", "1", "0", "1"), "bias must be"),
        (("1", "1", "1", "-1"), "depth_radius must be"),
        (("1", "1", "1", "inf"), "depth_radius must be a whole"),
    ],
)
def test_bad_numbers_are_refused_by_the_frameworks_name(texts, message):
    with pytest.raises(InputError, match=message):
        translate("tensorflow", CONVENTIONS["tensorflow"].parse(texts))
