import numpy as np
import pytest
from PIL import Image

from nin_viz.errors import InputError
from nin_viz.images.photo_files import photo_names
from nin_viz.training.cache import cached
from nin_viz.training.lookalikes import lookalikes
from tests.training.stand_ins import cache_of, write_photos


def test_an_unreadable_photo_is_reported_and_the_rows_stay_in_step(tmp_path, capsys):
    source = write_photos(tmp_path / "photos", 10)
    (source / "3.png").write_text("not a photo")
    (source / "._4.png").write_text("metadata")
    cache = cache_of(source)
    assert cache.skipped == ["3.png"]
    assert "Skipped 3.png" in capsys.readouterr().err
    assert len(cache.photos) == len(cache.coarse) == 9
    for name, pixels in zip(cache.names, cache.photos, strict=True):
        np.testing.assert_array_equal(pixels, Image.open(source / name).resize((224, 224)))


def test_a_cache_is_reused_without_the_teacher_but_only_for_the_same_photos(tmp_path):
    source = write_photos(tmp_path / "photos", 2)
    cache_of(source)
    again = cached(source, photo_names(source), tmp_path / "photos.cache", guide=None)
    assert again.names == ["0.png", "1.png"]
    with pytest.raises(InputError, match="holds other photos"):
        cache_of(write_photos(source, 3))


def test_a_resized_and_recompressed_copy_is_a_lookalike(tmp_path):
    training, reserved = write_photos(tmp_path / "a", 5), write_photos(tmp_path / "b", 3, seed=1)
    Image.open(training / "2.png").resize((90, 90)).save(reserved / "copy.jpg", quality=50)
    assert lookalikes([cache_of(training)], cache_of(reserved)) == {(0, 2)}
