import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import vqa
from vqa.runtime.batching import in_batches


def device_holding(most):
    def run(batch):
        if len(batch) > most:
            raise torch.OutOfMemoryError
        return [item * 2 for item in batch]

    return run


@given(st.lists(st.integers(), max_size=40), st.integers(1, 32), st.integers(1, 32))
def test_running_out_of_memory_loses_and_reorders_nothing(items, size, most):
    assert list(in_batches(iter(items), device_holding(most), size)) == [item * 2 for item in items]


def test_a_device_too_small_for_one_item_is_refused_clearly():
    with pytest.raises(vqa.ModelError, match="--device cpu"):
        list(in_batches([1, 2], device_holding(0), 8))
