import shutil

import pytest
import torch
from transformers import VideoMAEModel

import vqa
from tests.clips import passes
from tests.tiny import tiny_videomae
from vqa.adapters.config import read_config
from vqa.adapters.sources import describe_source, locate_source
from vqa.hybrid import Hybrid
from vqa.runtime.devices import pick


def test_other_weights_of_the_same_shape_are_refused_with_the_command_that_helps(tiny, tmp_path):
    other = tiny_videomae(tmp_path / "other")
    with pytest.raises(vqa.ModelError, match=r"`vqa train LABELS --encoder \S*other\S* -o DIR`"):
        vqa.load(tiny.adapter, encoder=other)
    with pytest.raises(vqa.ModelError, match="vqa train LABELS --model"):
        vqa.load(model=tiny.model)


@pytest.mark.parametrize("adapter", ["hybrid", "no-motion"])
@pytest.mark.parametrize("name", ["videomae", "slowfast"])
def test_an_encoder_without_an_adapter_is_refused_before_any_download(adapter, name, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("used the network"))
    with pytest.raises(vqa.ModelError, match=f"vqa train LABELS --encoder {name} -o DIR"):
        vqa.load(adapter, encoder=name)


def test_a_copy_fits_even_in_bf16(tiny, tmp_path):
    copy = shutil.copytree(tiny.encoder, tmp_path / "copy")
    VideoMAEModel.from_pretrained(tiny.encoder, dtype=torch.bfloat16).save_pretrained(copy)
    assert locate_source(read_config(tiny.adapter).encoder, copy) == copy


def test_a_folder_whose_weights_were_replaced_is_refused(tmp_path):
    source = describe_source(tiny_videomae(tmp_path))
    tiny_videomae(tmp_path)
    with pytest.raises(vqa.ModelError, match="has changed since"):
        locate_source(source)


def test_an_older_videomae_adapter_still_gets_the_mean_alone(tiny):
    config = read_config(tiny.adapter)
    older = config.model_copy(
        update={"encoder": config.encoder.model_copy(update={"width": 32, "digest": ""})}
    )
    window = passes(2, [(0, 2, "up")], size=(128, 128))[0][::4]
    old, new = (Hybrid(one, None, pick()) for one in (older, config))
    assert (
        old.motion.encode([window])[0].vector.tolist() == new.motion.encode([window])[0].vector[:32].tolist()
    )
    assert old.motion_name != new.motion_name
