import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import vqa
from vqa.adapters.config import read_config
from vqa.labels import LabelledVideo
from vqa.training import train
from vqa.training.phrases import write_phrases
from vqa.training.split import split_by_group


def test_training_lowers_the_loss_and_its_adapter_runs(tiny):
    assert tiny.report.last_loss < tiny.report.first_loss
    assert read_config(tiny.adapter).actions == ("a square slides down", "a square slides left")
    assert vqa.load(tiny.adapter).open(tiny.clip).ask("Which?", choices=["one", "two"]).text in {"one", "two"}


def test_a_seed_gives_the_same_adapter_and_no_motion_needs_no_encoder(tiny, tmp_path):
    for name in "ab":
        train([tiny.labels], tmp_path / name, model=tiny.model, encoder=None, steps=2)
    assert read_config(tmp_path / "a") == read_config(tmp_path / "b")
    assert vqa.load(tmp_path / "a").open(tiny.clip).find("a square", min_score=0)


def test_missing_videos_are_refused_before_any_work(tmp_path):
    (tmp_path / "labels.jsonl").write_text('{"video": "gone.mp4", "captions": ["a cat"]}')
    with pytest.raises(vqa.LabelsError, match=r"gone\.mp4"):
        train([tmp_path / "labels.jsonl"], tmp_path / "out")


@given(st.lists(st.integers(0, 20), min_size=1), st.integers())
def test_no_group_is_on_both_sides(groups, seed):
    videos = [LabelledVideo(Path(f"{number}.mp4"), str(group)) for number, group in enumerate(groups)]
    fitting, held_out = split_by_group(videos, 0.15, random.Random(seed))
    assert fitting and len(fitting) + len(held_out) == len(videos)
    assert not {video.group for video in fitting} & {video.group for video in held_out}


def test_phrases_inflect_a_label_and_keep_its_meaning():
    phrases = write_phrases(["a person sits down", "a chef fries eggs"], 2000, random.Random(0))
    for words, concept in (("sitting down", "a person sits down"), ("is frying eggs", "a chef fries eggs")):
        said = [phrase for phrase in phrases if words in phrase.text]
        assert said and all(concept in phrase.concepts for phrase in said)
