import hashlib
import json
import shutil

import pytest
import safetensors.torch
import torch

import vqa
from tests.tiny import tiny_videomae
from vqa.adapters.config import SHIPPED, read_config
from vqa.adapters.projector import MEASURES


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


def test_a_format_1_adapter_gives_the_tokens_that_it_always_gave(tiny, copy):
    config = json.loads((copy / "adapter.json").read_text())
    width, classes = config["encoder"]["width"], len(config["actions"]) + 1
    shapes = {
        "recognize.weight": (classes, width), "recognize.bias": (classes,), "words": (classes, 6, 32),
        "squeeze.weight": (32, width), "squeeze.bias": (32,), "expand.weight": (6 * 32, 32),
    }  # fmt: skip
    old = {name: torch.randn(shape).bfloat16().float() for name, shape in shapes.items()}
    weights = safetensors.torch.load_file(copy / config["weights"])
    content = safetensors.torch.save(
        {name: value for name, value in weights.items() if not name.startswith("projector.")}
        | {f"projector.{name}": value for name, value in old.items()}
    )
    config |= {
        "format_version": 1,
        "weights": f"weights-{hashlib.sha256(content).hexdigest()[:16]}.safetensors",
    }
    del config["detail_rank"], config["reads_pace"], config["remembered"], config["calibration"]["rival"]
    del config["encoder"]["digest"], config["base_model"]["digest"]
    (copy / config["weights"]).write_bytes(content)
    (copy / "adapter.json").write_text(json.dumps(config))

    vector = torch.randn(width)
    chances = (old["recognize.weight"] @ vector + old["recognize.bias"]).softmax(0)
    detail = old["expand.weight"] @ torch.tanh(old["squeeze.weight"] @ vector + old["squeeze.bias"]) / 32
    projector = vqa.load(copy)._hybrid.adapter.projector
    tokens = projector(projector.read(torch.cat([vector, torch.randn(MEASURES)])))
    assert torch.allclose(tokens, torch.tensordot(chances, old["words"], 1) + detail.view(6, 32), atol=1e-3)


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
