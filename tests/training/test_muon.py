import pytest
import torch

from nin_viz.training.muon import Muon, orthogonalized


@pytest.mark.parametrize("shape", [(2, 8, 30), (2, 30, 8)])
@pytest.mark.parametrize("scale", [1e-4, 1e3])
def test_keeps_the_singular_vectors_and_moves_the_values_near_one(shape, scale):
    u, _, vh = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    matrices = u * (scale * torch.logspace(0, -1.5, 8)) @ vh
    core = u.mT @ orthogonalized(matrices) @ vh.mT
    values = core.diagonal(dim1=1, dim2=2)
    torch.testing.assert_close(core, torch.diag_embed(values), atol=5e-3, rtol=0)
    assert values.min() > 0.65
    assert values.max() < 1.25


def test_a_zero_gradient_stays_zero():
    assert not orthogonalized(torch.zeros(1, 3, 5)).any()


def test_a_step_goes_downhill_and_keeps_filters_at_unit_length():
    start, slope = torch.nn.functional.normalize(torch.randn(4, 9)), torch.randn(4, 9)
    filters = start.clone().requires_grad_()
    (filters * slope).sum().backward()
    Muon([filters], lr=0.05).step()
    assert (filters * slope).sum() < (start * slope).sum()
    torch.testing.assert_close(filters.norm(dim=1), torch.ones(4))
