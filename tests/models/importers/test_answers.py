import json
import os
from pathlib import Path

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from PIL import Image
from torch import nn

import nin_viz
from nin_viz.cli import main
from nin_viz.images.decode import Photo
from nin_viz.locations import bundled

PIXELS = np.random.default_rng(0).integers(0, 256, (60, 2, 2, 3), np.uint8)


def input_of(pixels, **answers):
    module = nn.Sequential(nn.Conv2d(3, 2, 2), nn.Flatten())
    network = nin_viz.import_model(module, size=2, labels="numbers", **answers)
    return network.run(Photo(pixels)).output(-1)[0].numpy()


def test_caffes_preset_is_bgr_less_its_means():
    found = input_of(np.full((2, 2, 3), (200, 100, 0), np.uint8), preset="caffe-imagenet")
    assert found[:, 0, 0] == pytest.approx([0 - 104.007, 100 - 116.669, 200 - 122.679], abs=1e-4)


def test_a_mean_file_is_cropped_and_comes_before_the_scale(tmp_path):
    mean = np.arange(48, dtype=np.float32).reshape(3, 4, 4)
    np.save(tmp_path / "mean.npy", mean)
    found = input_of(PIXELS[0], order="bgr", scale=0.5, mean_file=tmp_path / "mean.npy")
    np.testing.assert_allclose(
        found, 0.5 * (PIXELS[0].transpose(2, 0, 1)[::-1] - mean[:, 1:3, 1:3])
    )


def test_whitening_matches_a_plain_reading(tmp_path):
    for index, pixels in enumerate(PIXELS):
        Image.fromarray(pixels).save(tmp_path / f"{index}.png")
    rows = PIXELS.transpose(0, 3, 1, 2).reshape(60, 12).astype(float)
    rows -= rows.mean(1, keepdims=True)
    rows *= 55 / np.linalg.norm(rows, axis=1, keepdims=True)
    u, s, _ = np.linalg.svd(np.cov(rows.T, bias=True))
    expected = (rows[0] - rows.mean(0)) @ u @ np.diag((s + 0.1) ** -0.5) @ u.T
    found = input_of(PIXELS[0], preset="nin-cifar10", whiten_from=tmp_path)
    np.testing.assert_allclose(found.flatten(), expected, atol=1e-3)


def test_the_command_says_what_is_missing_and_replaces_nothing(tmp_path, nin):
    weights = bundled("pretrained") / "nin-imagenet" / "weights.safetensors"
    command = ["import", str(weights), "--architecture=nin-imagenet", f"--out={tmp_path}"]
    run = CliRunner().invoke
    assert "does not say: --order, --mean, --scale, --labels" in run(main, command).output
    command += ["--preset=rgb-255", "--labels=imagenet"]
    assert run(main, command).exit_code == 0
    assert json.loads((tmp_path / "card.json").read_text())["preprocessing"]["fit"] == "whole"
    assert torch.equal(nin_viz.load_model(tmp_path).conv4b.weight, nin.conv4b.weight)
    assert "already holds a model" in run(main, command).output


@pytest.mark.skipif("NIN_VIZ_CAFFE" not in os.environ, reason="needs a folder of real models")
@pytest.mark.parametrize("name", ["cifar10_nin", "cifar10_full"])
def test_a_real_caffemodel_loads_as_it_stands(name):
    folder = Path(os.environ["NIN_VIZ_CAFFE"])
    reference = np.load(folder / f"{name}.reference.npz")
    logits = nin_viz.load_model(folder / f"{name}.caffemodel")(torch.tensor(reference["inputs"]))
    assert (
        np.abs(logits.detach().numpy() - reference["logits"]).max()
        < 1e-4 * reference["logits"].max()
    )
