import numpy as np
import pytest

from vqa.media import open_footage
from vqa.synth.demo import DURATION, EVENTS, draw_demo


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return open_footage(draw_demo(tmp_path_factory.mktemp("demo") / "demo.mp4"))


def test_it_is_the_same_every_time(demo, tmp_path):
    assert open_footage(draw_demo(tmp_path / "again.mp4")).fingerprint() == demo.fingerprint()


def test_things_move_during_its_events_and_only_then(demo):
    times = np.arange(0, DURATION, 0.25)
    pairs = np.stack([times, times + 0.22], axis=1).ravel()
    pictures = np.array([frame.pixels for frame in demo.frames_at(pairs, (160, 90))], int)
    moving = np.abs(pictures[1::2] - pictures[::2]).max(axis=(1, 2, 3)) > 40
    assert moving.tolist() == [any(e.start <= time < e.end for e in EVENTS) for time in times]


def test_the_red_car_goes_from_left_to_right(demo):
    pictures = [frame.pixels for frame in demo.frames_at([2, 3, 4])]
    places = [np.nonzero((p[..., 0] > 180) & (p[..., 1] < 60))[1].mean() for p in pictures]
    assert places[0] + 100 < places[1] < places[2] - 100
