from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.clips import WAYS, passes
from vqa import Span
from vqa.features.plan import chunks_of, make_plan
from vqa.media import open_footage


def windows_of(frames, times, span=None):
    footage = open_footage(frames, times)
    whole = Span(0, footage.info.duration)
    return make_plan(footage, whole, 8).windows(span or whole)


@pytest.mark.parametrize("way", WAYS)
def test_a_pass_is_one_window_with_its_own_times_and_direction(way):
    before, during, after = windows_of(*passes(8, [(3, 5, way)]))
    assert before.movement.still and after.movement.still
    assert before.keyframe == after.keyframe != during.keyframe
    assert (during.start, during.end) == pytest.approx((3, 5), abs=0.3)
    assert during.movement.direction == way


def test_a_change_of_exposure_is_not_movement():
    frames, times = passes(4, [])
    brightening = (frames * np.linspace(1, 2, len(frames))[:, None, None, None]).astype(np.uint8)
    assert all(window.movement.still for window in windows_of(brightening, times))


def test_a_file_with_two_frames_a_second_moves_throughout():
    frames, times = passes(4, [(0, 4, "right")], side=40)
    assert not any(window.movement.still for window in windows_of(frames[::8], times[::8]))


@settings(max_examples=15)
@given(st.floats(0.1, 6), st.floats(0, 0.95), st.floats(0.01, 1))
def test_windows_tile_any_span(duration, first, share):
    frames, times = passes(duration, [(1, 2, "left"), (3, 5.5, "up")])
    end = open_footage(frames, times).info.duration
    span = Span(first * end, min(end, first * end + share * (1 - first) * end))
    windows = windows_of(frames, times, span)
    assert (windows[0].start, windows[-1].end) == (span.start, span.end)
    assert all(one.start < one.end == other.start for one, other in pairwise(windows))


@given(st.floats(0.01, 40_000))
def test_chunks_tile_a_video_and_stay_short(duration):
    chunks = chunks_of(duration)
    assert (chunks[0].start, chunks[-1].end) == (0, duration)
    assert all(one.end == other.start for one, other in pairwise(chunks))
    assert max(chunk.duration for chunk in chunks) <= 45


def test_a_sudden_change_between_two_rests_is_seen():
    frames, times = passes(10, [])
    frames[80:, 10:30, 10:30] = 255
    before, change, after = windows_of(frames, times)
    assert change.start == pytest.approx(5, abs=0.2) and not change.movement.still
    assert before.keyframe < 5 < after.keyframe


def test_a_dimmed_room_gets_its_own_keyframe():
    frames, times = passes(10, [])
    frames[80:] //= 2
    assert windows_of(frames, times)[-1].keyframe > 5


def test_nothing_moves_before_a_late_first_frame():
    frames, times = passes(2, [(0, 2, "left")])
    assert all(window.movement.still for window in windows_of(frames, times + 20) if window.end < 19)
