import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vqa.eval.systems import make_system
from vqa.media.write import write_video
from vqa.results import Moment, Span, VideoInfo


def test_blind_answers_the_whole_video(sliding):
    viewer = make_system("blind").open(sliding)
    assert viewer.find("anything").accepted == [Moment(0, 8, 1)]
    assert viewer.ask("Is it red?", None, 2, 99).evidence == [Span(2, 8)]


def test_changes_finds_movement_through_noise_and_exposure_longest_first(sliding):
    viewer = make_system("changes").open(sliding)
    edges = [edge for moment in viewer.find("anything").accepted for edge in (moment.start, moment.end)]
    assert edges == pytest.approx([4, 7, 1, 2], abs=0.21)
    assert viewer.ask("How many times does it slide?", None, 3, None).text == "1"


@pytest.mark.parametrize("frames", [1, 20])
def test_changes_refuses_a_still_video_but_still_ranks(tmp_path, frames):
    write_video(tmp_path / "still.mp4", [np.full((32, 32, 3), 90, np.uint8)] * frames, 10)
    viewer = make_system("changes").open(tmp_path / "still.mp4")
    found = viewer.find("anything")
    assert (len(found.ranked), found.accepted, viewer.summarize().events) == (1, [], [])


def test_changes_keeps_all_of_a_video_that_never_rests(tmp_path):
    stripes = np.repeat(np.arange(96) // 8 % 2 * 200, 3).reshape(1, 96, 3).repeat(96, axis=0).astype(np.uint8)
    write_video(tmp_path / "pan.mp4", (np.roll(stripes, 2 * step, axis=1) for step in range(40)), 10)
    (moment,) = make_system("changes").open(tmp_path / "pan.mp4").find("anything").accepted
    assert moment.duration > 3.7


def test_the_default_sampling_is_a_frame_a_second_up_to_64():
    vlm = make_system("vlm")
    # The frames that SmolVLM2's own processor takes of 200.
    times = vlm.times(VideoInfo(8, 320, 240, 25), Span(0, 8))
    assert [int(time * 25) for time in times] == pytest.approx([0, 28, 56, 85, 113, 142, 170, 199], abs=1)
    assert len(vlm.times(VideoInfo(600, 320, 240, 25), Span(0, 600))) == 64


@given(st.floats(0.04, 5000), st.floats(0, 1), st.floats(0, 1), st.integers(1, 80))
def test_samples_keep_to_the_budget_and_the_stretch(duration, one, other, frames):
    span = Span(*sorted([one * duration, other * duration]))
    times = make_system(f"vlm:frames={frames}").times(VideoInfo(duration, 320, 240, 25), span)
    assert 1 <= len(times) <= frames
    assert times == sorted(times)
    assert span.start - 0.04 <= times[0] <= times[-1] <= span.end
    assert times[-1] < duration
