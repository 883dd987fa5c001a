"""The Python API beside plain PyTorch, ONNX Runtime, torchcam and grad-cam, all on one thread."""

import statistics
import time
from functools import partial

import onnxruntime
import torch
from onnx import TensorProto, helper
from pytorch_grad_cam import GradCAM as PeerGradCAM
from pytorch_grad_cam.utils.model_targets import ClassifierOutputTarget
from torch import nn
from torchcam.methods import CAM, GradCAM

import nin_viz
from benchmarks.inputs import jpeg
from nin_viz.analysis.heatmaps import heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.analysis.sweeps import sweep, sweep_values
from nin_viz.images.decode import Photo
from nin_viz.norms.kinds import KINDS
from nin_viz.scene import Scene

_CLASSES = range(0, 1000, 50)


def measure():
    torch.set_num_threads(1)
    model, photo = nin_viz.load_model("nin-imagenet"), nin_viz.load_sample("bison")
    plain = _plain_copy()
    batch = model.card.preprocessing.batch(model.run(photo).seen.pixels).contiguous()
    yield from _lrn()
    with torch.no_grad():
        forward = _ms(lambda: plain(batch))
    yield (
        "A run from the photo, keeping every layer",
        _beside(_ms(lambda: model.run(photo)), forward, "plain PyTorch"),
    )
    model = model.for_speed()
    yield (
        "The same after `for_speed()`",
        _beside(_ms(lambda: model.run(photo)), forward, "plain PyTorch"),
    )
    with torch.no_grad():
        large = model.prepare(model.run(photo, size=704).seen.pixels).contiguous()
        theirs = _ms(lambda: plain(large), 3)
    ours = _ms(lambda: model.run(photo, size=704), 3)
    yield "The same with ten times the pixels", _beside(ours, theirs, "plain PyTorch")
    yield (
        "A 20-point sweep",
        _beside(_ms(lambda: _sweep(photo), 5), 20 * forward, "20 plain passes"),
    )
    yield from _class_maps(model, photo, plain, batch)
    for megapixels in (1.2, 12, 118):
        file = jpeg(megapixels)
        upload = _ms(lambda file=file: heatmap(model.run(nin_viz.load_image(file)), 0), 3)
        yield f"A {megapixels}-megapixel JPEG to its heatmap", f"{upload:,.0f} ms"


def _lrn():
    node = helper.make_node("LRN", ["x"], ["y"], size=5, alpha=5e-4, beta=0.75, bias=2.0)
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
    graph = helper.make_graph([node], "lrn", [x], [y])
    file = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file.SerializeToString(), options)
    ways = {
        "PyTorch": lambda maps: nn.functional.local_response_norm(maps, 5, 5e-4, 0.75, 2),
        "ONNX Runtime": lambda maps: session.run(None, {"x": maps.numpy()}),
    }
    for shape in ((1, 96, 55, 55), (8, 96, 55, 55), (1, 256, 27, 27), (8, 256, 27, 27)):
        maps = (80 * torch.randn(shape)).relu()
        ours = _ms(partial(nin_viz.LRN(), maps), 40)
        for peer, way in ways.items():
            yield (
                f"LRN on {' × '.join(map(str, shape))}",
                _beside(ours, _ms(partial(way, maps)), peer),
            )


def _plain_copy():
    """The same network as a user would write it: PyTorch's own LRN and default memory layout."""
    network = nin_viz.load_model("nin-imagenet").to(memory_format=torch.contiguous_format)
    for name in network.card.norm_layers:
        network.add_module(name, nn.LocalResponseNorm(5, 5e-4, 0.75, 2))
    return network


def _sweep(photo):
    # A new photo object, so that nothing is cached.
    stage = Stage(Scene(), Photo(photo.pixels))
    return list(sweep(stage, 1, "alpha", sweep_values(KINDS["lrn"].parameters[0])))


def _class_maps(model, photo, plain, batch):
    def ours():
        run = model.run(photo)
        return [heatmap(run, index) for index in _CLASSES]

    def torchcam(method):
        options = {"retain_graph": True} if isinstance(method, GradCAM) else {}
        with method as peer, torch.set_grad_enabled(bool(options)):
            scores = plain(batch)
            return [peer(index, scores, **options) for index in _CLASSES]

    def grad_cam():
        with PeerGradCAM(plain, [plain.relu4b]) as peer:
            return [peer(batch, [ClassifierOutputTarget(index)]) for index in _CLASSES]

    # With only the last layer's weights learning, the peers' backward passes stop there.
    plain.requires_grad_(False).conv4b.requires_grad_(True)
    own = _ms(ours)
    peers = {
        "torchcam's CAM": _ms(lambda: torchcam(CAM(plain, "relu4a", "conv4b"))),
        "torchcam's GradCAM": _ms(lambda: torchcam(GradCAM(plain, "relu4b")), 7),
        "grad-cam": _ms(grad_cam, 3),
    }
    for name, theirs in peers.items():
        yield "20 classes' maps, with the forward pass", _beside(own, theirs, name)

    run = model.run(photo)
    with CAM(plain, "relu4a", "conv4b") as peer, torch.no_grad():
        scores = plain(batch)
        theirs = _ms(lambda: [peer(index, scores) for index in _CLASSES])
    own = _ms(lambda: [heatmap(run, index) for index in _CLASSES])
    yield "20 classes' maps, after the forward pass", _beside(own, theirs, "torchcam's CAM")


def _ms(work, repeats=15):
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def _beside(ours, theirs, peer):
    return f"{ours:.3g} ms; {peer} {theirs:,.1f} ms ({theirs / ours:.1f}×)"
