import numpy as np
import pytest
import safetensors.torch
import torch
import transformers as hf
from hypothesis import given
from hypothesis import strategies as st

import vqa
from tests.clips import passes
from tests.tiny import SMALL, save_encoder, tiny_videomae
from vqa.adapters.sources import describe_source
from vqa.encoders.motion import class_names, default_sampling, full_name, load_motion_encoder, locate_encoder
from vqa.encoders.pixels import Normalizer
from vqa.encoders.pooling import pooled
from vqa.encoders.sampling import Sampling
from vqa.runtime.devices import Compute, pick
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


GRID = {**SMALL, "num_frames": 8, "image_size": 64}
JEPA = {**SMALL, "frames_per_clip": 8, "crop_size": 64, "pred_hidden_size": 32, "pred_num_attention_heads": 2}
CHECKPOINTS = {
    "videomae pretrained": lambda: hf.VideoMAEForPreTraining(
        hf.VideoMAEConfig(**GRID, decoder_num_hidden_layers=1)
    ),
    "videomae fine-tuned": lambda: hf.VideoMAEForVideoClassification(hf.VideoMAEConfig(**GRID)),
    "timesformer": lambda: hf.TimesformerForVideoClassification(hf.TimesformerConfig(**GRID)),
    "vivit": lambda: hf.VivitForVideoClassification(hf.VivitConfig(**GRID)),
    "vjepa2 backbone": lambda: hf.VJEPA2Model(hf.VJEPA2Config(**JEPA)),
    "vjepa2 classifier": lambda: hf.VJEPA2ForVideoClassification(hf.VJEPA2Config(**JEPA, num_labels=3)),
}
FLOATS = Compute(torch.device("cpu"), torch.float32)


def encode(folder, *ways):
    sampling = default_sampling(folder)
    encoder = load_motion_encoder(folder, FLOATS, sampling.motion_frames, sampling.motion_size)
    return encoder.encode([window(way)[:, ::2, ::2] for way in ways])


@pytest.mark.parametrize("kind", CHECKPOINTS)
def test_every_kind_of_checkpoint_meets_the_protocol(kind, tmp_path):
    folder = save_encoder(CHECKPOINTS[kind](), tmp_path)
    assert default_sampling(folder) == Sampling(motion_frames=8, motion_size=64)
    left, up = encode(folder, "left", "up")
    assert left.vector.shape == (describe_source(folder).width,)
    assert len(left.classes) == len(class_names(folder))
    assert not np.array_equal(left.vector, up.vector)
    np.testing.assert_allclose(encode(folder, "up")[0].vector, up.vector, atol=1e-3)


@pytest.mark.parametrize("file", ["model.safetensors", "pytorch_model.bin"])
def test_published_videomae_biases_are_used(file, tmp_path):
    model = CHECKPOINTS["videomae fine-tuned"]().eval()
    for name, parameter in model.named_parameters():
        if name.endswith(("query.bias", "value.bias")):
            torch.nn.init.normal_(parameter)
    folder = save_encoder(model, tmp_path)
    (folder / "model.safetensors").unlink()
    published = {
        name.replace("query.bias", "q_bias").replace("value.bias", "v_bias"): value
        for name, value in model.state_dict().items()
    }
    assert sum(name.endswith("_bias") for name in published) == 4
    (torch.save if file.endswith(".bin") else safetensors.torch.save_file)(published, folder / file)
    pixels = (torch.from_numpy(window("left")[None, :, ::2, ::2] / 255).float().movedim(-1, 2) - 0.5) / 0.25
    expected = model.videomae(pixels).last_hidden_state.mean(1)[0].detach()
    np.testing.assert_allclose(encode(folder, "left")[0].vector[:32], expected, atol=1e-4)


def test_pixels_are_scaled_as_the_checkpoints_own_processor_does(tmp_path):
    processor = hf.VivitImageProcessor(do_resize=False, do_center_crop=False, image_mean=[0.1, 0.2, 0.3])
    processor.save_pretrained(tmp_path)
    frames = window("left")
    ours = Normalizer(tmp_path, "video_preprocessor_config.json", FLOATS)([frames])
    np.testing.assert_allclose(ours, processor(list(frames), return_tensors="pt").pixel_values, atol=1e-5)


@given(st.integers(0, 2**31), st.sampled_from([2, 3]))
def test_pooling_tells_a_slide_from_its_reverse(seed, axis):
    picture = torch.randn(1, 1, 8, 8, 32, generator=torch.Generator().manual_seed(seed))
    forwards = torch.cat([picture.roll(step, axis) for step in range(4)], dim=1)
    there, back = (pooled(grid)[0].vector for grid in (forwards, forwards.flip(1)))
    np.testing.assert_allclose(there[:32], back[:32], atol=1e-5)
    assert np.linalg.norm(there - back) > np.linalg.norm(there[:32])


def test_short_names_stand_for_published_checkpoints():
    assert describe_source("vjepa2") == describe_source(MOTION_ENCODER)
    assert default_sampling(locate_encoder("vjepa2")) == Sampling(motion_frames=8, motion_size=128)
    assert full_name("videomae").startswith("MCG-NJU/videomae")


def test_a_checkpoint_with_missing_weights_is_refused(tmp_path):
    folder = tiny_videomae(tmp_path)
    weights = safetensors.torch.load((folder / "model.safetensors").read_bytes())
    del weights["embeddings.patch_embeddings.projection.weight"]
    safetensors.torch.save_file(weights, folder / "model.safetensors")
    with pytest.raises(vqa.ModelError, match="lacks 1 weights"):
        load_motion_encoder(folder, pick(), 8, 128)


def test_another_kind_of_model_is_refused_with_the_right_kinds(tmp_path):
    hf.BertConfig().save_pretrained(tmp_path)
    with pytest.raises(vqa.ModelError, match="slowfast, timesformer, videomae, vivit, vjepa2"):
        load_motion_encoder(tmp_path, pick(), 8, 128)
