import os
import subprocess
import sys

import pytest
import torch

import vqa
from vqa.runtime.devices import pick
from vqa.runtime.hub import BASE_MODEL, MOTION_ENCODER, locate


def test_a_failed_download_names_the_model_and_the_way_out(demo_clip, tmp_path):
    env = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "vqa", "caption", demo_clip], env=env, capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "local folder" in line
    assert BASE_MODEL in line or MOTION_ENCODER in line


def test_a_downloaded_model_is_found_without_the_network(monkeypatch):
    folder = locate(BASE_MODEL)
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("used the network"))
    assert locate(BASE_MODEL) == locate(BASE_MODEL, folder.name) == folder


@pytest.mark.parametrize(
    ("cuda", "mps", "processor", "best"),
    [
        (True, True, "AVX2", "cuda float32"),
        (False, True, "DEFAULT", "mps float32"),
        (False, False, "AVX2", "cpu int8"),
        (False, False, "DEFAULT", "cpu float32"),
    ],
)
def test_the_best_device_is_picked_and_bf16_is_never_emulated(monkeypatch, cuda, mps, processor, best):
    monkeypatch.delenv("VQA_NUMBERS", raising=False)
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch.backends.mps, "is_macos_or_newer", lambda *_: False)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: processor)
    assert str(pick()) == best


def test_the_number_format_can_be_named(monkeypatch):
    monkeypatch.setenv("VQA_NUMBERS", "float32")
    assert str(pick("cpu")) == "cpu float32"
    monkeypatch.setenv("VQA_NUMBERS", "roman")
    with pytest.raises(vqa.InputError, match="float32"):
        pick("cpu")


def test_an_unknown_device_lists_the_right_ones():
    with pytest.raises(vqa.InputError, match="cpu"):
        vqa.load(device="abacus")
