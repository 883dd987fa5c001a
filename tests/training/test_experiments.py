from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from nin_viz.analysis.evidence.results import Size
from nin_viz.analysis.intervals import Share
from nin_viz.models.architectures import cifar_nin
from nin_viz.models.layers import Conv
from nin_viz.training.experiments import sensitivity, small_recipes, small_runs
from tests.training import stand_ins


def test_the_cifar_nin_has_the_papers_parameter_count():
    assert small_recipes.parameters(cifar_nin(10)) == 966_986


@pytest.mark.parametrize("width", [48, 96])
def test_each_small_network_differs_from_the_base_in_one_thing(width):
    recipes = small_recipes.recipes(width)
    layers = {name: recipe.layers(10) for name, recipe in recipes.items()}
    base = layers["base"]
    assert [layer.name for layer in layers["lrn"] if layer not in base] == ["norm1", "norm2"]
    assert layers["dense"][:-1] == base[:-1]
    assert [layer.kernel for layer in layers["linear"] if isinstance(layer, Conv)] == [5, 5, 3, 1]
    counts = [small_recipes.parameters(layers[name]) for name in ("linear", "base")]
    assert counts[0] == pytest.approx(counts[1], rel=0.03)
    assert len({small_recipes.digest(recipe) for recipe in recipes.values()}) == 5


def test_sensitivity_on_a_network_that_can_be_worked_out(tmp_path):
    # Half 100 and half 200 in red: the logit is 150 / k^β, against a constant 40.
    photo = Image.new("RGB", (8, 8), (100, 0, 0))
    photo.paste((200, 0, 0), (0, 0, 4, 8))
    answers = {"right.png": 0, "wrong.png": 3}
    for name in answers:
        photo.save(tmp_path / name)
    found = sensitivity.measure(stand_ins.write_colour_model(tmp_path / "model"), tmp_path, answers)
    assert found.as_trained == Share(1, 2)
    of_k = {
        (p.value, p.keep_strength): (p.gained, p.lost) for p in found.settings if p.parameter == "k"
    }
    assert (of_k[4, False], of_k[4, True], of_k[0.5, False]) == ((1, 1), (0, 0), (0, 0))
    half = next(point for point in found.contrasts if point.contrast == 0.5)
    assert half.moved_in.value == pytest.approx(25 / np.hypot(100, 200) * 2**0.5)
    assert {point.changed for point in found.shifts} == {Share(0, 2)}


def test_small_runs_learn_differ_by_seed_and_are_not_repeated(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    colours = random.integers(30, 226, (10, 3))
    for part, count in (("training", 16), ("test", 2)):
        for label, colour in enumerate(colours):
            (folder := Path(tmp_path, part, str(label))).mkdir(parents=True)
            for index in range(count):
                pixels = colour + random.integers(-20, 20, (32, 32, 3))
                Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{index}.png")
    one = {"dense-dropout": small_recipes.recipes(12)["dense-dropout"]}
    monkeypatch.setattr(small_recipes, "recipes", lambda width: one)
    said = []
    job = tmp_path / "training", tmp_path / "test", Size(width=12, images=128, epochs=15), tmp_path
    found = small_runs.measure(*job, said.append)
    runs = found.variants["dense-dropout"].runs
    assert found.test_images == 20
    assert all(run.test_error < 0.6 and len(run.losses) == 10 for run in runs)
    assert len({run.losses for run in runs}) == 3
    assert small_runs.measure(*job, said.append) == found
    assert len(said) == 3
