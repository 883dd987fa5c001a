import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from nin_viz import LRN, InputError
from tests import oracles


def assert_near(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=0, atol=1e-4 * float(expected.abs().max()))


@pytest.mark.parametrize("settings", [{}, {"alpha": 1e-3, "beta": 0.6, "k": 1.0, "n": 9}])
def test_every_layer_matches_plain_pytorch(model, model_name, photo, settings):
    run = model.run(photo, norm=LRN(**settings) if settings else None)
    expected = oracles.forward(model_name, run.seen.pixels, **settings)
    assert_near(run.logits, expected.pop("logits"))
    assert list(run.activations) == list(expected)
    for name, maps in expected.items():
        assert_near(run.activations[name], maps)


def test_calling_the_module_gives_the_runs_logits(model, photo):
    run = model.run(photo)
    batch = model.card.preprocessing.batch(run.seen.pixels).contiguous()
    assert_near(model(batch.repeat(2, 1, 1, 1)).detach(), run.logits.repeat(2, 1))


def test_class_maps_average_to_the_logits_or_are_absent(model, model_name, photo):
    run = model.run(photo, norm=LRN(beta=0.7))
    if model_name.startswith("alexnet"):
        assert run.class_maps is None
    else:
        assert_near(run.class_maps.mean((1, 2)), run.logits)


def test_a_branch_reuses_the_layers_before_its_first_change(nin, photo):
    run = nin.run(photo)
    branch = run.with_norm({"norm2": LRN(k=5)})
    assert branch.activations["relu2b"].data_ptr() == run.activations["relu2b"].data_ptr()
    assert not torch.equal(branch.activations["norm2"], run.activations["norm2"])
    assert run.with_norm(LRN()) is run


def test_keeping_strength_cancels_a_plain_rescaling(model, photo):
    quiet, loud = (model.run(photo, LRN(alpha=0, k=k), keep_strength=True) for k in (50, 0.1))
    assert_near(quiet.logits, loud.logits)
    for name in ("norm1", "norm2"):
        assert_near(*(run.activations[name].norm() for run in (quiet, model.run(photo))))


def test_threads_with_different_settings_do_not_mix(nin, photo):
    norms = [LRN(alpha=10.0**-power) for power in range(2, 6)]
    shared = nin.run(photo)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda norm: shared.with_norm(norm).logits, norms))
    for norm, logits in zip(norms, together, strict=True):
        assert_near(logits, nin.run(photo, norm).logits)


def test_the_extremes_of_the_controls_stay_finite(model, photo):
    run = model.run(photo)
    for alpha, k, keep in itertools.product((0, 10), (0.001, 100), (False, True)):
        assert run.with_norm(LRN(alpha, 2, k, 99), keep_strength=keep).logits.isfinite().all()


def test_wrong_arguments_are_named(nin, photo):
    with pytest.raises(InputError, match="norm1, norm2"):
        nin.run(photo, {"pool1": LRN()})
    with pytest.raises(InputError, match="load_image"):
        nin.run("cat.jpg")
    with pytest.raises(KeyError, match="conv1"):
        nin.run(photo).activations["conv9"]
