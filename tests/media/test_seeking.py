from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.media.samples import FPS, X264, counting, number_in
from vqa.errors import InputError
from vqa.media import Footage, Frame, decoding, open_footage

pytestmark = pytest.mark.filterwarnings("error")

COUNT = 300
OPEN_GOP = {"x264-params": X264["x264-params"] + ":open-gop=1", "preset": "veryfast"}
X265 = {"x265-params": "keyint=20:min-keyint=20:log-level=none:pools=none", "preset": "ultrafast"}
MPEG = {"g": "15", "bf": "2", "b": "800k"}
VP8 = {"g": "20", "deadline": "realtime", "cpu-used": "8", "b": "500k"}
KINDS = {
    "closed.mp4": ("libx264", X264, {"beep": 1}),
    "open-gop.mp4": ("libx264", OPEN_GOP, {}),
    "fragmented.mp4": ("libx264", X264, {"mux": {"movflags": "frag_keyframe+empty_moov"}}),
    "hevc.mkv": ("libx265", X265, {}),
    "live.webm": ("libvpx", VP8, {"mux": {"live": "1", "cluster_time_limit": "500"}}),
    "camera.ts": ("libx264", OPEN_GOP, {"beep": 1}),
    "dvd.mpg": ("mpeg2video", MPEG, {"beep": 1, "sound": "mp2"}),
    "recorder.mpg": ("libx264", X264, {}),
    "raw.h264": ("libx264", X264, {}),
    "open-gop.h264": ("libx264", OPEN_GOP, {}),
    "raw.hevc": ("libx265", X265, {}),
    "raw.m2v": ("mpeg2video", MPEG, {}),
    "h264.avi": ("libx264", X264, {}),
    "mpeg4.avi": ("mpeg4", MPEG, {}),
    "h264.flv": ("libx264", X264, {"beep": 1}),
    "old.wmv": ("wmv2", {"g": "20", "b": "800k"}, {}),
}


@dataclass(repr=False)  # Hypothesis would print every frame
class Sample:
    footage: Footage
    frames: list[Frame]


@pytest.fixture(scope="module", params=KINDS)
def sample(request, tmp_path_factory):
    codec, options, extras = KINDS[request.param]
    path = counting(tmp_path_factory.mktemp("kind") / request.param, COUNT, codec, options, **extras)
    footage = open_footage(path)
    return Sample(footage, list(footage.frames()))


@pytest.fixture
def packets_decoded(monkeypatch):
    numbers, real = [], decoding.packets_from

    def spy(*args):
        for number, packet in real(*args):
            numbers.append(number)
            yield number, packet

    monkeypatch.setattr(decoding, "packets_from", spy)
    return numbers


def test_every_frame_comes_in_order_at_its_time(sample):
    footage, frames = sample.footage, sample.frames
    numbers = np.array([number_in(frame.pixels) for frame in frames])
    # FFmpeg gives an MPEG-PS timestamp to the wrong frame when a frame's first bytes straddle two packs.
    skipped, lag = (3, 1 / FPS) if footage.path.suffix == ".mpg" else (0, 0)
    assert (np.diff(numbers) > 0).all()
    assert (numbers[0], numbers[-1]) == (0, COUNT - 1)
    assert len(numbers) >= COUNT - skipped
    assert frames[0].time < 0.03
    assert [f.time - frames[0].time for f in frames] == pytest.approx(numbers / FPS, abs=lag + 0.002)
    assert footage.info.duration == pytest.approx(frames[0].time + COUNT / FPS, abs=0.002)
    assert footage.info.fps == pytest.approx(FPS, abs=0.01)


@settings(max_examples=12)
@given(numbers=st.lists(st.integers(-20, COUNT - 20), min_size=1, max_size=5), late=st.floats(0, 0.035))
def test_seeking_gives_the_same_frames_as_decoding_in_sequence(sample, numbers, late):
    footage, frames = sample.footage, sample.frames
    expected = sorted((frames[number] for number in numbers), key=lambda frame: frame.time)
    for got, wanted in zip(footage.frames_at(frame.time + late for frame in expected), expected, strict=True):
        assert got.time == wanted.time
        assert np.array_equal(got.pixels, wanted.pixels)


def test_a_late_frame_does_not_decode_the_file_from_its_start(sample, packets_decoded):
    assert number_in(sample.footage.frame_at(11.035).pixels) == 275
    assert len(packets_decoded) < 70


def test_consecutive_stretches_of_a_file_with_one_keyframe_decode_it_about_once(tmp_path, packets_decoded):
    options = {"x264-params": "keyint=infinite:scenecut=0", "preset": "ultrafast"}
    footage = open_footage(counting(tmp_path / "screen.mp4", 2000, options=options))
    packets_decoded.clear()
    for start in range(25, 80, 5):
        times = start + np.arange(25) / 5
        assert [number_in(f.pixels) for f in footage.frames_at(times)] == np.round(times * FPS).tolist()
    assert len(packets_decoded) < 2100


def test_a_long_file_is_not_decoded_to_open_it(tmp_path, packets_decoded):
    footage = open_footage(counting(tmp_path / "long.mp4", 250, size=(640, 360)))
    assert footage.info.duration == 10
    assert len(packets_decoded) < 20
    in_sequence = list(footage.frames(end=6, size=(96, 64)))[-1]
    assert np.array_equal(footage.frame_at(in_sequence.time, (96, 64)).pixels, in_sequence.pixels)


def test_joined_recordings_play_on_and_may_change_size(tmp_path):
    for suffix in (".ts", ".h264"):
        parts = [
            counting(tmp_path / f"{first}{suffix}", 60, first=first, size=size).read_bytes()
            for first, size in ((0, (96, 64)), (60, (192, 128)), (120, (96, 64)))
        ]
        (path := tmp_path / f"joined{suffix}").write_bytes(b"".join(parts))
        footage = open_footage(path)
        assert footage.info.duration == pytest.approx(180 / FPS)
        for number in (59, 60, 115, 120, 179):
            pixels = footage.frame_at(number / FPS).pixels
            assert (number_in(pixels), pixels.shape) == (number, (64, 96, 3))


def test_threads_can_share_footage(tmp_path):
    footage = open_footage(counting(tmp_path / "a.mp4"))

    def read(first):
        return [number_in(frame.pixels) for frame in footage.frames_at(np.arange(first, 100, 7) / FPS)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(8))) == [list(range(first, 100, 7)) for first in range(8)]


def test_times_at_and_past_the_edges(tmp_path):
    footage = open_footage(counting(tmp_path / "a.mp4", 50))
    assert [frame.time for frame in footage.frames_at([-1, 0.039, 0.04, 0.04, 99])] == [
        0,
        0,
        0.04,
        0.04,
        1.96,
    ]
    assert [frame.time for frame in footage.frames(0.05, 0.16)] == [0.04, 0.08, 0.12]
    assert list(footage.frames_at([])) == list(footage.frames(2)) == []
    for times in ([1, 0], [np.nan]):
        with pytest.raises(InputError, match="finite and ascending"):
            footage.frames_at(times)
    with pytest.raises(InputError, match="lasts 2 s"):
        footage.frame_at(2.1)
