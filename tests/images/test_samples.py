import pytest

from nin_viz.errors import InputError
from nin_viz.images.samples import load_sample, samples
from nin_viz.locations import bundled


def test_photos_and_credits_match_one_to_one():
    photos = {path.name for path in (bundled("assets") / "photos").iterdir()} - {"credits.json"}
    assert photos == {f"{name}.jpg" for name in samples()}


def test_credit_names_author_and_licence():
    assert (samples()["espresso"].title, samples()["espresso"].credit) == (
        "Espresso",
        "Rachel Michetti, CC0",
    )


@pytest.mark.parametrize("name", samples())
def test_sample_is_large_enough_for_the_networks_and_shared(name):
    photo = load_sample(name)
    assert min(photo.pixels.shape[:2]) >= 256
    assert load_sample(name) is photo


@pytest.mark.parametrize("name", ["unicorn", "../photos/bee"])
def test_unknown_name_lists_the_samples(name):
    with pytest.raises(InputError, match=r"no sample photo.*red-panda"):
        load_sample(name)
