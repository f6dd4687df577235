import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

import vqa
from tests.clips import FPS, passes
from tests.tiny import tiny_resnet, tiny_videomae
from vqa.adapters.sources import describe_source
from vqa.encoders.motion import default_sampling, load_motion_encoder
from vqa.errors import Cancelled, OutputError, VqaWarning
from vqa.media.write import write_video
from vqa.runtime.devices import pick
from vqa.runtime.progress import on_progress
from vqa.training.pretraining import pretrain
from vqa.training.pretraining.masking import tube_mask
from vqa.training.pretraining.views import Dice

NEW = {"frames": 4, "size": 64, "width": 64, "layers": 1, "batch": 4}


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage")
    for way in ("left", "down"):
        write_video(folder / f"{way}.mp4", passes(2, [(0, 2, way)], side=48)[0], FPS)
    return folder


def weights(folder):
    return safetensors.torch.load_file(folder / "model.safetensors")


def assert_is_an_encoder(folder, kind):
    sampling, source = default_sampling(folder), describe_source(folder)
    frames, size = sampling.motion_frames, sampling.motion_size
    clip = passes(2, [(0, 2, "left")], size=(size, size), side=8)[0][:frames]
    [encoded] = load_motion_encoder(folder, pick(), frames, size).encode([clip])
    assert (
        source.kind == kind and encoded.vector.shape == (source.width,) and np.isfinite(encoded.vector).all()
    )


@given(st.integers(0, 2**31), st.integers(1, 8), st.integers(10, 196))
def test_a_mask_hides_the_same_nine_tenths_of_every_frame(seed, times, places):
    mask = tube_mask(Dice(seed, 3, torch.device("cpu")), times, places).view(3, times, places)
    assert (mask == mask[:, :1]).all() and ((mask.sum(-1) - 0.9 * places).abs() <= 0.501).all()


def test_a_new_videomae_learns_and_can_be_trained_further(footage, tmp_path):
    report = pretrain(footage, tmp_path / "new", steps=40, **NEW)
    assert report.last_loss < report.first_loss
    assert_is_an_encoder(report.folder, "videomae")
    further = pretrain(footage, tmp_path / "further", start=report.folder, steps=1, batch=4)
    torch.testing.assert_close(weights(further.folder), weights(report.folder), atol=1e-3, rtol=0)


def test_a_checkpoint_without_a_decoder_keeps_its_encoder(footage, tmp_path):
    start = tiny_videomae(tmp_path / "start")
    trained = weights(pretrain(footage, tmp_path / "out", start=start, steps=1, batch=1).folder)
    name = "embeddings.patch_embeddings.projection.weight"
    torch.testing.assert_close(trained[f"videomae.{name}"], weights(start)[name], atol=1e-3, rtol=0)


def test_a_slowfast_learns_to_use_its_laterals(footage, tmp_path):
    start = tiny_resnet(tmp_path / "resnet")
    report = pretrain(footage, tmp_path / "out", start=start, steps=40, batch=2, frames=16, size=32)
    assert_is_an_encoder(report.folder, "slowfast")
    assert weights(report.folder)["slow.1.0.a.conv.weight"][:, 8:].any()


def test_an_interrupted_run_carries_on_to_the_same_weights(footage, tmp_path):
    def stop_halfway(progress):
        if progress.stage == "Pretraining" and progress.done == 50:
            raise Cancelled

    settings = NEW | {"steps": 6, "memory": 0.001}  # Room for one stretch at a time.
    with pytest.raises(Cancelled), on_progress(stop_halfway):
        pretrain(footage, tmp_path / "broken", **settings)
    with pytest.raises(vqa.InputError, match="unfinished run with a different size"):
        pretrain(footage, tmp_path / "broken", **settings | {"size": 32})
    assert pretrain(footage, tmp_path / "broken", **settings).resumed_at == 3
    pretrain(footage, tmp_path / "whole", **settings)
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "whole"))


def test_a_bad_video_is_skipped_and_a_model_is_never_overwritten(footage, tmp_path):
    (tmp_path / "notes.mp4").write_text("no video")
    with pytest.warns(VqaWarning, match=r"notes\.mp4"):
        assert pretrain([footage, tmp_path], tmp_path / "out", steps=1, **NEW).videos == 2
    with pytest.raises(OutputError, match="already holds"):
        pretrain(footage, tmp_path / "out", steps=1, **NEW)


def test_a_folder_without_videos_is_refused(tmp_path):
    with pytest.raises(vqa.InputError, match="no videos in"):
        pretrain(tmp_path, tmp_path / "out")
