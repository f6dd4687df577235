import shutil

import numpy as np
import pytest
import safetensors.torch

import vqa
from tests.clips import passes
from vqa.encoders.motion import class_names, load_motion_encoder
from vqa.runtime.devices import pick
from vqa.runtime.hub import MOTION_ENCODER, locate


def window(way):
    return passes(2, [(0, 2, way)], size=(128, 128), side=32)[0][::4]


def test_vjepa_tells_left_from_right_at_our_input_size():
    folder = locate(MOTION_ENCODER)
    encoder, names = load_motion_encoder(folder, pick(), 8, 128), class_names(folder)
    for way, other in (("left", "right"), ("right", "left")):
        chances = dict(zip(names, encoder.encode([window(way)])[0].classes, strict=True))
        pushing = "Pushing [something] from {} to {}"
        assert chances[pushing.format(other, way)] > chances[pushing.format(way, other)]


def test_videomae_meets_the_same_protocol(tiny):
    encoder = load_motion_encoder(tiny.encoder, pick(), 8, 128)
    left, up = encoder.encode([window("left"), window("up")])
    assert left.vector.shape == (32,) and len(left.classes) == len(class_names(tiny.encoder))
    assert not np.array_equal(left.vector, up.vector)


def test_a_checkpoint_with_missing_weights_is_refused(tiny, tmp_path):
    folder = shutil.copytree(tiny.encoder, tmp_path / "partial")
    weights = safetensors.torch.load((folder / "model.safetensors").read_bytes())
    del weights["embeddings.patch_embeddings.projection.weight"]
    safetensors.torch.save_file(weights, folder / "model.safetensors")
    with pytest.raises(vqa.ModelError, match="lacks 1 weights"):
        load_motion_encoder(folder, pick(), 8, 128)


def test_another_kind_of_model_is_refused_with_the_right_kinds(tiny):
    with pytest.raises(vqa.ModelError, match="videomae, vjepa2"):
        load_motion_encoder(tiny.model, pick(), 8, 128)
