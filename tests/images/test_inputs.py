import io

import numpy as np
import pytest
from PIL import Image

from nin_viz.images.decode import Photo
from nin_viz.images.inputs import Box, Preprocessing
from nin_viz.images.working import working_copy, working_copy_of_file

WHOLE = Preprocessing(size=224, fit="whole", multiple=32, mean=(10, 20, 30))
CENTRE = Preprocessing(size=224, fit="centre", mean=(10, 20, 30), deviation=(2, 2, 4))


def blank(height, width):
    return Photo(np.zeros((height, width, 3), np.uint8))


@pytest.mark.parametrize(
    ("photo", "seen"), [((500, 500), (224, 224)), ((300, 400), (192, 256)), ((9000, 10), (896, 96))]
)
def test_a_whole_photo_keeps_its_shape_at_about_the_nominal_area(photo, seen):
    fitted = WHOLE.fitted(blank(*photo))
    assert (fitted.pixels.shape[:2], fitted.crop) == (seen, Box(0, 0, 1, 1))


def test_a_centre_crop_shows_only_the_middle_square():
    pixels = np.zeros((400, 1600, 3), np.uint8)
    pixels[:, 590:1010] = 255
    fitted = CENTRE.fitted(Photo(pixels))
    assert fitted.crop == Box(0.375, 0, 0.625, 1)
    assert fitted.pixels.min() == 255


def test_a_batch_is_centred_and_scaled():
    assert CENTRE.batch(np.uint8([[[0, 24, 50]]])).tolist() == [[[[-5.0]], [[2.0]], [[5.0]]]]


def test_a_working_copy_gives_the_same_input_as_its_photo():
    photo = Photo(np.random.default_rng(0).integers(0, 256, (1300, 1701, 3), np.uint8))
    small = working_copy(photo)
    assert small.pixels.size < photo.pixels.size
    np.testing.assert_array_equal(WHOLE.fitted(small).pixels, WHOLE.fitted(photo).pixels)


@pytest.mark.parametrize("shape", [(1300, 1701, 3), (30, 41, 3)])
def test_a_file_gives_the_same_working_copy_as_its_pixels(shape):
    pixels, file = np.random.default_rng(0).integers(0, 256, shape, np.uint8), io.BytesIO()
    Image.fromarray(pixels).save(file, "BMP")
    found = working_copy_of_file(file.getvalue()).pixels
    np.testing.assert_array_equal(found, working_copy(Photo(pixels)).pixels)
