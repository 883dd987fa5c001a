import pytest
import torch

from nin_viz.training.batches import Photos
from tests.training import stand_ins


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    source = stand_ins.write_photos(tmp_path_factory.mktemp("training") / "photos", 12)
    return Photos([stand_ins.cache_of(source)], stand_ins.IMAGENET)


@pytest.fixture(params=[stand_ins.NIN, stand_ins.ALEXNET], ids=lambda recipe: recipe.title)
def recipe(request):
    return request.param
