import numpy as np
import pytest

from tests.media.samples import counting, number_in, numbered
from vqa.errors import InputError, VideoError
from vqa.media import open_footage
from vqa.results import VideoInfo

FRAMES = np.stack([numbered(number) for number in range(4)])
TIMES = [0, 0.5, 1, 3]


def test_an_array_keeps_its_own_times_and_pixels():
    footage = open_footage(FRAMES, TIMES)
    assert footage.info == VideoInfo(3.5, 96, 64, 1.143)
    assert [(f.time, number_in(f.pixels)) for f in footage.frames_at([0.4, 2.9], (48, 48))] == [
        (0, 0),
        (1, 2),
    ]
    assert np.array_equal([frame.pixels for frame in footage.frames()], FRAMES)
    assert not np.shares_memory(footage.frame_at(0).pixels, FRAMES)


def test_the_fingerprint_covers_pixels_and_times():
    edited = FRAMES.copy()
    edited[-1, -1, -1, -1] ^= 1
    original = open_footage(FRAMES, TIMES).fingerprint()
    assert open_footage(list(FRAMES), np.array(TIMES)).fingerprint() == original
    assert open_footage(edited, TIMES).fingerprint() != original
    assert open_footage(FRAMES, [0, 1, 2, 3]).fingerprint() != original


def test_a_reused_buffer_is_noticed():
    buffer = FRAMES.copy()
    footage = open_footage(buffer, TIMES)
    footage.fingerprint()
    buffer[1] = 0
    with pytest.raises(VideoError, match="changed"):
        footage.frame_at(0.5)


@pytest.mark.parametrize(
    ("frames", "times", "cause"),
    [
        (FRAMES, None, "needs `times`"),
        (FRAMES, [0, 1], "one for each frame"),
        (FRAMES, [0, 2, 1, 3], "frame 2 is at 1.0, after 2.0"),
        (FRAMES, [0, 1, 2, np.inf], "finite"),
        (FRAMES, list("abcd"), "numbers"),
        (FRAMES / 255, TIMES, "uint8"),
        (FRAMES.transpose(0, 3, 1, 2), TIMES, "height, width, 3"),
        (FRAMES[:0], [], "no frames"),
        ([FRAMES[0], FRAMES[1, :32]], [0, 1], "frame 1 is shaped"),
        ([[[0], [0, 0]]], [0], "cannot be read as an array"),
        (7, None, "not int"),
        ("a.mp4", TIMES, "its own times"),
    ],
)
def test_bad_frames_and_times_are_explained(frames, times, cause):
    with pytest.raises(InputError, match=cause):
        open_footage(frames, times).fingerprint()


def test_a_decord_reader_gives_the_same_frames_as_its_file(tmp_path):
    decord = pytest.importorskip("decord")
    path = counting(tmp_path / "a.mp4", 50)
    footage = open_footage(decord.VideoReader(str(path), num_threads=1))
    assert footage.info == open_footage(path).info
    assert [number_in(frame.pixels) for frame in footage.frames_at([0.04, 1, 1.99])] == [1, 25, 49]
    assert footage.fingerprint() == open_footage(decord.VideoReader(str(path), num_threads=1)).fingerprint()
