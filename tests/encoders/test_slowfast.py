import os

import numpy as np
import pytest
import torch
from transformers import ResNetModel

import vqa
from tests.clips import passes
from tests.encoders.pytorchvideo_reference import EXPECTED, fill, frames, published_name
from tests.tiny import tiny_resnet
from vqa.adapters.sources import describe_source
from vqa.encoders.motion import default_sampling, load_motion_encoder, locate_encoder
from vqa.encoders.networks.slowfast import Layout, SlowFast
from vqa.encoders.networks.slowfast_checkpoints import load_slowfast
from vqa.errors import VqaWarning
from vqa.runtime.devices import pick


@torch.no_grad()
def test_on_a_still_video_the_slow_pathway_is_resnet_50():
    folder = locate_encoder("slowfast")
    picture = torch.randn(1, 3, 64, 64, generator=torch.Generator().manual_seed(0))
    flat = ResNetModel.from_pretrained(folder)(picture).last_hidden_state
    slow, fast = load_slowfast(folder).eval()(picture[:, None].expand(-1, 32, -1, -1, -1))[-1]
    assert slow.shape[1:3] == (2048, 4) and fast.shape[1:3] == (2048 // 8, 4 * 8)
    torch.testing.assert_close(slow, flat[:, :, None].expand_as(slow), atol=1e-3, rtol=1e-3)


@torch.no_grad()
def test_a_pytorchvideo_file_gives_that_packages_features(tmp_path):
    ours = SlowFast(Layout(alpha=4, lateral_reach=7)).state_dict()
    weights = fill({published_name(name): value for name, value in ours.items()})
    file = tmp_path / "SLOWFAST_8x8_R50.pyth"
    torch.save({"model_state": weights}, file)
    slow, fast = load_slowfast(file).eval()(frames())[-1]
    found = [maps[0, :4].mean((1, 2, 3)).tolist() for maps in (slow, fast)]
    np.testing.assert_allclose(found, EXPECTED, rtol=1e-3)
    assert describe_source(file).kind == "slowfast" and default_sampling(file).motion_size == 224


def test_an_inflated_network_says_that_it_is_untrained_and_is_the_same_each_time(tmp_path):
    folder, clip = tiny_resnet(tmp_path), passes(2, [(0, 2, "left")], size=(64, 64))[0][:16]
    with pytest.warns(VqaWarning, match="vqa pretrain"):
        one, other = (load_motion_encoder(folder, pick(), 16, 64).encode([clip])[0].vector for _ in range(2))
    assert np.array_equal(one, other) and one.shape == (describe_source(folder).width,)


def test_a_checkpoint_file_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model_state": Trap()}, tmp_path / "odd.pyth")
    with pytest.raises(vqa.ModelError, match=r"odd\.pyth is not a PyTorchVideo checkpoint"):
        describe_source(tmp_path / "odd.pyth")
    assert not (tmp_path / "ran").exists()
