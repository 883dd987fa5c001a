from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

from nin_viz.norms.lrn import LRN
from nin_viz.training.batches import PIXEL_MEAN, Photos
from nin_viz.training.classes import UNLABELLED, Classes
from nin_viz.training.live import LiveBatches, mixed
from nin_viz.training.loop import Trainer
from nin_viz.training.recipes import LongRecipe, Phase
from tests.training import stand_ins

CPU = torch.device("cpu")
PHASE = Phase(until=1.0, side=96, smallest_crop=0.5, batch=12)
LONG = replace(LongRecipe(**vars(stand_ins.NIN)), phases=(PHASE,), mixed_until=0.5)


def test_unmixed_crops_are_those_that_are_cut_out_one_by_one(photos):
    live = LiveBatches(photos, LONG, None, CPU).next_batch(7, progress=0.5)
    plain = photos.next_batch(7, PHASE.batch, PHASE.side, PHASE.smallest_crop)
    assert plain.flipped.any()
    assert (live.inputs - plain.inputs).abs().mean() < 0.5


@pytest.mark.parametrize("progress", [0.0, 0.9])
def test_the_teacher_sees_what_the_student_sees(photos, progress):
    guide = stand_ins.Teacher()
    batch = LiveBatches(photos, LONG, guide, CPU).next_batch(0, progress)
    fine, coarse = guide.maps_of_pixels(batch.inputs + torch.tensor(PIXEL_MEAN).view(3, 1, 1))
    for maps, expected in ((batch.fine, fine), (batch.coarse, coarse)):
        found = batch.under_cells(maps, expected.shape[-1]).permute(0, 3, 1, 2)
        torch.testing.assert_close(found, expected)
    assert not batch.flipped.any()


def test_photos_are_mixed_only_early_and_one_without_a_label_has_no_share(tmp_path):
    cache = stand_ins.cache_of(stand_ins.write_photos(tmp_path / "photos", 3))
    of_path = {"0.png": 1, "1.png": 0, "2.png": UNLABELLED}.get
    photos = Photos([cache], Classes(("a", "b"), of_path))
    live = LiveBatches(photos, LONG, None, CPU)
    expected = [[[0, 1], [1, 0], [0, 0]][row] for _, row in photos.shuffled(0, PHASE.batch)]
    assert live.next_batch(0, progress=0.5).labels.tolist() == expected
    assert live.next_batch(0, progress=0.4).labels.tolist() != expected


@pytest.mark.parametrize("seed", range(5))
def test_a_class_has_the_share_that_its_photo_has_of_the_pixels(seed):
    count = 60
    shares = torch.eye(count)
    # Photo i is lit in channel i alone, so a channel's mean is that photo's share.
    photos = shares[:, :, None, None].expand(-1, -1, 20, 20)
    pixels, found = mixed(photos, shares, np.random.default_rng(seed))
    torch.testing.assert_close(found, pixels.mean((2, 3)))
    torch.testing.assert_close(pixels.sum(1), torch.ones(count, 20, 20))
    own = pixels[range(count), range(count)].flatten(1)
    plain, patched = own.amin(1) == 1, own.amin(1) == 0
    assert min(plain.sum(), patched.sum(), (~plain & ~patched).sum()) >= count / 6


def test_a_long_run_learns_and_resumes_as_if_it_had_never_stopped(recipe, photos, tmp_path):
    long = replace(LongRecipe(**vars(recipe)), phases=(PHASE,), muon_rate=0.05, adam_rate=0.01)

    def trainer():
        return Trainer(stand_ins.new_student(long), long, photos, tmp_path, stand_ins.Teacher())

    unbroken = trainer()
    losses = [unbroken.step() for _ in range(24)]
    assert sum(losses[-6:]) < 0.9 * sum(losses[:6])
    unbroken.save()
    resumed = trainer()
    assert [resumed.step(), resumed.step()] == [unbroken.step(), unbroken.step()]


def test_the_form_of_lrn_that_is_compiled_matches_torchs_with_its_gradient(monkeypatch):
    monkeypatch.setattr(torch.compiler, "is_compiling", lambda: True)
    maps = (60 * torch.randn(2, 7, 3, 3)).requires_grad_()
    found = LRN(alpha=3e-4, beta=0.6, k=1.5, n=5)(maps)
    expected = functional.local_response_norm(maps, 5, 5 * 3e-4, 0.6, 1.5)
    torch.testing.assert_close(found, expected)
    weights = torch.randn_like(maps)
    torch.testing.assert_close(
        *(torch.autograd.grad(one, maps, weights) for one in (found, expected))
    )
