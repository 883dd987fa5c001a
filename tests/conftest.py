import os
import tempfile

import pytest
import torch
from hypothesis import settings

from nin_viz.images.samples import load_sample
from nin_viz.models.catalogue import shared_model

# Whoever runs the tests may have downloads and model folders of their own.
EMPTY = tempfile.TemporaryDirectory()
os.environ |= {"NIN_VIZ_CACHE": EMPTY.name, "NIN_VIZ_MODELS": ""}
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# The browser tests' server and browser need the other cores.
torch.set_num_threads(1)


@pytest.fixture(params=["nin-imagenet", "alexnet-imagenet"])
def model_name(request):
    return request.param


@pytest.fixture
def model(model_name):
    return shared_model(model_name)


@pytest.fixture
def nin():
    return shared_model("nin-imagenet")


@pytest.fixture
def photo():
    return load_sample("macaw")
