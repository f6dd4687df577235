import json
import os
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

import vqa
from tests.clips import FPS, passes
from tests.tiny import tiny_videomae
from vqa.adapters.adapter import read_weights
from vqa.adapters.config import read_config
from vqa.labels import read_labels
from vqa.media.write import write_video
from vqa.runtime.devices import pick
from vqa.training import checkpoint, train
from vqa.training.settings import Recipe
from vqa.training.start import Parent, start_hybrid

QUICK = {"steps": 4, "phrases": 40, "copies": 1}


@pytest.fixture(scope="module")
def more_labels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("more")
    rows = []
    for number in range(6):
        way = ("right", "up")[number % 2]
        write_video(folder / f"{number}.mp4", passes(2, [(0, 2, way)], side=16 + 4 * number)[0], FPS)
        rows.append(
            {"video": f"{number}.mp4", "events": [{"label": f"a square slides {way}", "start": 0, "end": 2}]}
        )
    (folder / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder / "labels.jsonl"


@pytest.fixture(scope="module")
def continued(tiny, more_labels, tmp_path_factory):
    return train(more_labels, tmp_path_factory.mktemp("continued"), start=tiny.adapter, **QUICK)


def weights(folder):
    return read_weights(folder, read_config(folder))


def test_continuing_learns_new_actions_and_keeps_the_old(tiny, more_labels, continued):
    hybrid = vqa.load(continued.folder)._hybrid
    for clip, label in (
        (tiny.clip, "a square slides left"),
        (more_labels.parent / "0.mp4", "a square slides right"),
    ):
        features = hybrid.features(vqa.media.open_footage(clip))
        (reading, *_) = hybrid.readings(features, features.windows(vqa.Span(0, 2)))
        assert hybrid.config.actions[reading.actions.argmax()] == label
    assert continued.started_from == tiny.adapter
    assert continued.after and continued.before.keys() == continued.after.keys()


def test_a_stopped_run_resumes_to_the_same_adapter(tiny, more_labels, continued, tmp_path, monkeypatch):
    def stop(progress):
        if progress.stage == "Training the LoRA" and progress.done == 3:
            raise vqa.Cancelled("stopped")

    monkeypatch.setattr(checkpoint, "EVERY", 0)
    with vqa.on_progress(stop), pytest.raises(vqa.Cancelled):
        train(more_labels, tmp_path, start=tiny.adapter, **QUICK)
    assert train(more_labels, tmp_path, start=tiny.adapter, **QUICK).resumed_at == 2
    assert read_config(tmp_path) == read_config(continued.folder)
    assert not (tmp_path / checkpoint.FILE).exists()


def test_two_processes_under_accelerate_make_what_one_does(tiny, more_labels, continued, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launch = (
        f"--multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port} -m vqa train"
    )
    options = [
        f"--{name}={value}" for name, value in (QUICK | {"from": tiny.adapter, "output": tmp_path}).items()
    ]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo", "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(
        [sys.executable, "-m", "accelerate.commands.launch", *launch.split(), more_labels, *options],
        env=os.environ | loopback,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    assert done.stdout.count("on held-out videos") == 1
    alone, shared, parent = weights(continued.folder), weights(tmp_path), weights(tiny.adapter)
    lora = [name for name in alone if "lora_" in name]

    def distance(one, other):
        return torch.cat([(one[name].float() - other[name].float()).flatten() for name in lora]).norm()

    assert distance(alone, shared) < 0.2 * distance(alone, parent)


def test_another_encoder_keeps_the_lora_and_gets_its_own_actions(tiny, more_labels, tmp_path):
    encoder = tiny_videomae(tmp_path / "wider", width=64)
    train(more_labels, tmp_path / "out", start=tiny.adapter, encoder=encoder, learning_rate=1e-12, **QUICK)
    assert read_config(tmp_path / "out").actions == ("a square slides right", "a square slides up")
    old, new = weights(tiny.adapter), weights(tmp_path / "out")
    assert all(torch.equal(new[name], old[name]) for name in old if "lora_" in name)


@pytest.mark.parametrize(("captions", "defers"), [([], True), (["a square glides"], False)])
def test_taught_captions_are_never_left_to_the_stock_model(tiny, more_labels, captions, defers):
    videos = [replace(video, captions=captions) for video in read_labels(more_labels)]
    parent = Parent(tiny.adapter, read_config(tiny.adapter).model_copy(update={"defers": True}))
    assert start_hybrid(Recipe(), parent, videos, pick("cpu")).config.defers == defers


@pytest.mark.parametrize(
    ("text", "cause"), [("stepz = 3", "stepz"), ("steps = 0", "steps"), ("steps =", "TOML"), ("", "labels")]
)
def test_a_bad_recipe_is_refused(tmp_path, text, cause):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(vqa.InputError, match=cause):
        train(output=tmp_path / "out", recipe=tmp_path / "recipe.toml")


def test_the_shipped_recipe_looks_for_its_labels_under_the_data_folder(tmp_path, request):
    with pytest.raises(vqa.LabelsError, match="actions"):
        train(output=tmp_path / "out", recipe=request.config.rootpath / "recipes/shipped.toml", data=tmp_path)
