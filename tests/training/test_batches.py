from types import SimpleNamespace

import numpy as np
import torch

from nin_viz.training.batches import PIXEL_MEAN, Photos
from nin_viz.training.classes import UNLABELLED
from tests.training.stand_ins import IMAGENET


def ramps(side):
    """Two channels that hold each cell's centre, across and down, in a 224 px photo's pixels."""
    centres = (np.arange(side) + 0.5) * 224 / side - 0.5
    return np.stack(np.meshgrid(centres, centres))


def ramp_cache(names):
    photo = np.dstack([*ramps(224), np.zeros((224, 224))]).astype(np.uint8)
    parts = {"photos": photo, "fine": ramps(10), "coarse": ramps(5)}
    return SimpleNamespace(names=names, **{k: np.stack([v] * len(names)) for k, v in parts.items()})


def test_a_crops_targets_come_from_the_part_of_the_photo_that_it_shows():
    batch = Photos([ramp_cache(["a", "b"])], IMAGENET).next_batch(0, 16, 96, smallest_crop=0.4)
    assert 0 < batch.flipped.sum() < 16
    pixels = batch.inputs + torch.tensor(PIXEL_MEAN).view(3, 1, 1)
    shown = torch.nn.functional.avg_pool2d(pixels[:, :2], 32).permute(0, 2, 3, 1)
    torch.testing.assert_close(batch.under_cells(batch.fine, 3), shown, atol=0.5, rtol=0)


def test_an_epoch_shows_each_photo_once_except_the_dropped_and_held_out():
    cache = SimpleNamespace(names=[f"{index}.jpg" for index in range(300)])
    photos = Photos([cache], IMAGENET, {(0, 7)})
    epoch = photos.shuffled(0, len(photos.training))
    assert photos.held_out
    assert sorted(epoch + photos.held_out) == [(0, row) for row in range(300) if row != 7]


def test_a_wordnet_id_in_the_path_is_the_label():
    cache = ramp_cache(["n01443537/a.jpg", "n01443537_b.jpg", "n99999999/c.jpg", "d.jpg"])
    batch = Photos([cache], IMAGENET).whole([(0, row) for row in range(4)], 32)
    assert batch.labels.tolist() == [1, 1, UNLABELLED, UNLABELLED]
