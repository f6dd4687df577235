import copy

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vqa.runtime.int8 import to_int8

pytestmark = pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="int8 is for x86 processors"
)


@pytest.fixture(scope="module")
def pair():
    torch.manual_seed(0)
    exact = torch.nn.Sequential(torch.nn.Linear(256, 512), torch.nn.Linear(512, 8)).requires_grad_(False)
    rounded = copy.deepcopy(exact)
    to_int8(rounded)
    return exact, rounded


def error(found, wanted):
    return float(((found - wanted).norm(dim=-1) / wanted.norm(dim=-1)).max())


@given(
    seed=st.integers(0, 999), outlier=st.sampled_from([1, 100, 10_000]), scale=st.sampled_from([1e-3, 1, 1e3])
)
def test_rows_stay_close_whatever_their_scale_outliers_and_neighbours(pair, seed, outlier, scale):
    exact, rounded = (model[0] for model in pair)
    rows = torch.randn(2, 3, 256, generator=torch.Generator().manual_seed(seed))
    rows[0] *= scale
    rows[1, 0, seed % 256] *= outlier
    assert 0 < error(rounded(rows), exact(rows)) < 0.03


def test_zeros_and_small_layers_are_exact(pair):
    exact, rounded = pair
    assert torch.equal(rounded(torch.zeros(1, 256)), exact(torch.zeros(1, 256)))


def test_gradients_pass_through(pair):
    rows = torch.randn(4, 256, requires_grad=True)
    wanted, found = (torch.autograd.grad(model(rows).sum(), rows)[0] for model in pair)
    assert error(found, wanted) < 0.04


def test_a_row_comes_out_the_same_in_a_batch_of_any_size(pair):
    layer, rows = pair[1][0], torch.randn(5000, 256, generator=torch.Generator().manual_seed(0))
    assert torch.allclose(layer(rows)[-8:], layer(rows[-8:]), atol=0.02)
