import json
import shutil

import pytest

import vqa
from tests.tiny import tiny_videomae
from vqa.adapters.config import SHIPPED, read_config


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny.adapter, tmp_path / "adapter")


def edit_config(folder, **changes):
    path = folder / "adapter.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("name", ["hybrid", "no-motion"])
def test_shipped_adapters_are_small_and_pin_their_models(name):
    config = read_config(SHIPPED / name)
    assert (SHIPPED / name / config.weights).stat().st_size < 25e6
    assert len(config.base_model.revision) == 40
    assert (config.encoder is None) == (name == "no-motion")


def test_damaged_weights_are_refused(copy):
    (weights,) = copy.glob("*.safetensors")
    weights.write_bytes(weights.read_bytes()[:-2] + b"\x01\x02")
    with pytest.raises(vqa.ModelError, match="damaged"):
        vqa.load(copy).warm_up()


def test_weights_that_do_not_fit_the_config_are_refused(copy):
    edit_config(copy, lora_rank=4)
    with pytest.raises(vqa.ModelError, match="does not fit"):
        vqa.load(copy).warm_up()


@pytest.mark.parametrize(
    ("changes", "cause"), [({"format_version": 99}, "newer"), ({"weights": ""}, "weights")]
)
def test_a_bad_config_is_refused(copy, changes, cause):
    edit_config(copy, **changes)
    with pytest.raises(vqa.ModelError, match=cause):
        vqa.load(copy).warm_up()


def test_an_encoder_that_does_not_fit_is_refused_by_name(tiny, tmp_path):
    with pytest.raises(vqa.ModelError, match="wider"):
        vqa.load(tiny.adapter, encoder=tiny_videomae(tmp_path / "wider", width=64)).warm_up()


def test_a_folder_that_is_no_adapter_is_refused(tmp_path):
    with pytest.raises(vqa.ModelError, match="hybrid, no-motion"):
        vqa.load(tmp_path)
