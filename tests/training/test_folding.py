import pytest
import torch

from nin_viz.errors import InputError
from nin_viz.models.card import Training
from nin_viz.models.folders import read_network
from nin_viz.models.network import Network
from nin_viz.training.export import export
from nin_viz.training.moments import Moments
from nin_viz.training.unfold import unfold
from tests.training.stand_ins import new_student

pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture
def inputs(photos):
    return next(photos.whole_inputs(1))


@pytest.fixture
def student(recipe):
    student = new_student(recipe)
    for parameter in student.parameters():
        parameter.data += 0.3 * torch.randn_like(parameter)
    return student


@pytest.fixture
def shipped(student, recipe, photos, tmp_path):
    training = Training(recipe="tiny", data=(), teacher="none", images_seen=0)
    export(student, recipe, photos, training, tmp_path)
    return read_network(tmp_path)


def assert_same_logits(actual, expected, share):
    spread = float(expected.std(0).mean())  # between photos
    assert spread > 0
    torch.testing.assert_close(actual, expected, atol=share * spread, rtol=0)


def test_the_plain_network_computes_what_the_student_does(student, shipped, inputs):
    expected = student.eval()(inputs)[0]
    assert_same_logits(Network(shipped.card, student.folded())(inputs), expected, 0.002)
    assert_same_logits(shipped(inputs), expected, 0.1)  # through fp16


def test_the_card_holds_the_statistics_of_what_enters_the_lrn(shipped, inputs):
    maps, layer = shipped.conv1(inputs).relu(), shipped.card.norm_layers["norm1"]
    assert layer.mean == pytest.approx(maps.mean((0, 2, 3)).tolist(), rel=0.01)
    assert layer.variance == pytest.approx(maps.var((0, 2, 3)).tolist(), rel=0.01)


def test_unfolding_and_folding_again_keeps_the_logits(recipe, shipped, photos, inputs):
    revived = new_student(recipe)
    unfold(revived, shipped, photos)
    assert_same_logits(Network(shipped.card, revived.folded())(inputs), shipped(inputs), 0.1)
    # Training normalizes by the batch, so this holds only if the statistics are the true ones.
    assert_same_logits(revived.train()(inputs)[0], shipped(inputs), 0.1)
    for part in revived.normalized_layers().values():
        torch.testing.assert_close(part.filters.norm(dim=1), torch.ones(len(part.filters)))


def test_weights_that_no_student_can_hold_are_refused(recipe, shipped, photos):
    shipped.conv1.weight.normal_()
    with pytest.raises(InputError, match="not made by this recipe"):
        unfold(new_student(recipe), shipped, photos)


def test_moments_over_batches_are_those_of_all_the_maps():
    batches = [torch.randn(4, 3, 5, 5) + offset for offset in (0, 7)]
    moments = Moments()
    for batch in batches:
        moments.add(batch)
    expected = torch.var_mean(torch.cat(batches), (0, 2, 3), correction=0)
    torch.testing.assert_close((moments.variance, moments.mean), expected)
