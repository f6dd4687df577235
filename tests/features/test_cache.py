"""Encode once: whatever happens to the cache, results stay the same."""

import hashlib
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vqa
from tests.clips import FPS, passes
from vqa.encoders.tower import VisionTower
from vqa.features.store import FeatureStore
from vqa.media.write import write_video

MOVES = [(1, 3, "left"), (5, 7, "down"), (9, 11, "right")]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VQA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def clip(tmp_path):
    write_video(tmp_path / "clip.mp4", passes(12, MOVES)[0], FPS)
    return tmp_path / "clip.mp4"


@pytest.fixture(scope="module")
def model(tiny):
    return vqa.load(tiny.adapter)


def run(model, clip):
    """Return a result that depends on every feature, and how many had to be computed."""
    steps = []
    with vqa.on_progress(steps.append):
        video = model.open(clip)
        video.encode()
    return video.score("a square slides left"), sum(step.done > 0 for step in steps)


def test_every_task_reuses_the_features_even_under_another_name(model, clip, cache):
    first, computed = run(model, clip)
    renamed = clip.rename(clip.with_name("other.mp4"))
    entries = set(cache.rglob("*"))
    video = model.open(renamed)
    events = video.summarize().events
    video.caption(), video.ask("What is there?")
    assert computed > 0 and run(model, renamed) == (first, 0)
    assert len(set(cache.rglob("*")) ^ entries) == len(events)  # Only the place of each is new.


def test_a_changed_file_is_encoded_afresh(model, clip, cache):
    before, _ = run(model, clip)
    write_video(clip, passes(12, MOVES[:1])[0], FPS)
    after, computed = run(model, clip)
    assert computed > 0 and len(after.windows) < len(before.windows)


@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-2] + b"\x7f\x7f"]
)
def test_spoilt_entries_are_recomputed(model, clip, cache, spoil):
    clean = run(model, clip)
    for entry in cache.rglob("*.vqa-features"):
        entry.write_bytes(spoil(entry.read_bytes()))
    assert run(model, clip) == clean


def test_an_interrupted_encode_resumes(model, clip, cache):
    clean, everything = run(model, clip)
    FeatureStore().clear()

    def stop_midway(progress):
        if progress.stage == "Encoding keyframes" and progress.done == 2:
            raise vqa.Cancelled

    with pytest.raises(vqa.Cancelled), vqa.on_progress(stop_midway):
        model.open(clip).encode()
    assert run(model, clip) == (clean, everything - 3)


def test_an_unwritable_cache_warns_and_works(model, clip, cache, monkeypatch):
    clean = run(model, clip)
    monkeypatch.setenv("VQA_CACHE_DIR", str(clip))
    with pytest.warns(vqa.VqaWarning, match="not kept"):
        assert run(model, clip) == clean


def test_two_processes_at_once_agree_and_share_their_work(tiny, model, clip, cache):
    command = [sys.executable, "-m", "vqa", "summarize", str(clip), "--json", "--adapter", str(tiny.adapter)]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate()[0] for process in processes)
    assert first == second and b"events" in first
    entries = set(cache.rglob("*"))
    model.open(clip).summarize()
    assert set(cache.rglob("*")) == entries


def test_the_cap_drops_the_oldest_and_clearing_spares_other_files(cache, monkeypatch):
    monkeypatch.setenv("VQA_CACHE_GB", "0.0001")
    store = FeatureStore()
    for number in range(30):
        store.write("video", str(number), np.random.default_rng(number).bytes(10_000))
    assert 0 < store.usage().bytes <= 100_000
    assert store.read("video", "29") and store.read("video", "0") is None
    notes = cache / "features" / "mine" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("keep")
    store.clear()
    assert store.usage().bytes == 0 and notes.exists()


@given(st.binary())
def test_an_entry_is_read_back_as_it_was_written(content):
    FeatureStore().write("video", "key", content)
    assert FeatureStore().read("video", "key") == content


def test_an_entry_of_the_first_format_is_still_read(cache):
    FeatureStore().write("video", "key", b"new")
    (entry,) = cache.rglob("*.vqa-features")
    entry.write_bytes(hashlib.sha256(b"video\0key\0old").digest() + b"old")
    assert FeatureStore().read("video", "key") == b"old"


def test_a_long_video_has_no_cap_and_keeps_a_brief_event(model, cache):
    video = model.open(*passes(600, [(431, 432.5, "left")], size=(32, 32), side=8))
    (event,) = video.summarize().events
    assert (event.start, event.end) == pytest.approx((431, 432.5), abs=0.3)
    assert video.ask("What happens?").evidence == [vqa.Span(event.start, event.end)]


def test_the_models_see_the_whole_upright_picture(model, shared, cache, monkeypatch):
    seen = []
    encode = VisionTower.encode
    monkeypatch.setattr(
        VisionTower, "encode", lambda tower, pixels: seen.extend(pixels) or encode(tower, pixels)
    )
    model.open(shared / "ordinary-videos/rotated-90.mp4").caption(0, 1.5)
    red, green, _ = np.mean(seen[0][5:20, 5:60], axis=(0, 1))
    assert red > 150 > green


def test_damage_that_only_decoding_finds_is_told_on_every_run(model, shared, cache, monkeypatch):
    monkeypatch.setattr("vqa.media.file._CHECKED_PIXELS", 0)
    for _ in range(2):
        with pytest.warns(vqa.DamagedVideoWarning):
            model.open(shared / "ordinary-videos/damaged-middle.mp4").encode()


def test_only_the_damaged_chunks_of_a_file_are_read_again(model, shared, cache, monkeypatch):
    monkeypatch.setattr("vqa.media.file._CHECKED_PIXELS", 0)
    monkeypatch.setattr("vqa.features.plan.CHUNK_SECONDS", 1)
    steps = []
    for _ in range(2):
        with pytest.warns(vqa.DamagedVideoWarning), vqa.on_progress(steps.append):
            model.open(shared / "ordinary-videos/damaged-middle.mp4").encode()
    first, second = (step.total for step in steps if (step.stage, step.done) == ("Reading the video", 0))
    assert second < first


def test_still_shots_of_edited_footage_are_events(model, cache):
    shots = np.random.default_rng(0).integers(0, 255, (3, 8, 8, 3), np.uint8).repeat(8, 1).repeat(8, 2)
    events = model.open(shots.repeat(16, 0), np.arange(48) / 4).summarize().events
    assert sum(event.duration for event in events) == pytest.approx(12)
