"""Boxes, directions and regions."""

import numpy as np
import pytest

import vqa
from tests.clips import WAYS, passes
from tests.drills import SIDE, drill, times_of
from vqa.features.place import place_of
from vqa.features.store import FeatureStore
from vqa.media import open_footage
from vqa.media.view import View


@pytest.mark.parametrize("way", WAYS)
def test_a_place_has_the_direction_and_the_lane_of_the_motion(way):
    view = View(open_footage(*passes(4, [(1, 3, way)])))
    place = place_of(view, FeatureStore(), vqa.Span(1.2, 2.8))
    assert place.direction == way
    assert (place.box.height if way in ("left", "right") else place.box.width) == pytest.approx(24, abs=6)
    assert place_of(view, FeatureStore(), vqa.Span(0, 0.8)) is None


def test_an_instant_of_slow_motion_has_its_direction():
    frames = drill(61, [(0, "slide")], size=(120, 480))
    view = View(open_footage(frames, times_of(frames)))
    ways = [place_of(view, FeatureStore(), vqa.Span(time, time)).direction for time in (0.3, 1.7)]
    assert ways == ["right", "left"]


def test_a_region_sees_only_its_part_and_answers_in_the_whole_pictures_pixels():
    left, right = (drill(130, [(5 + 24 * n, "bob") for n in range(count)]) for count in (5, 3))
    frames = np.concatenate([left, right], axis=2)
    assert len(vqa.open(frames, times_of(frames), region="0,0,0.5,1").count()) == 5
    found = vqa.open(frames, times_of(frames), region=(160, 0, 160, 120)).count()
    assert len(found) == 3
    assert (found[0].place.box.x, found[0].place.box.width) == pytest.approx((220, SIDE), abs=5)


def test_a_region_keeps_the_full_resolution():
    frames = np.random.default_rng(0).integers(0, 255, (2, 720, 1280, 3), np.uint8)
    view = View(open_footage(frames, [0, 1]), vqa.Box(900, 300, 64, 48))
    assert (view.frame_at(1).pixels == frames[1, 300:348, 900:964]).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"region": "left"}, "not a region"),
        ({"region": "0,0,nan,1"}, "not a region"),
        ({"region": (100, 0, 100, 50)}, "outside its 160x120"),
        ({"region": (0, 0, 4, 50)}, "16 pixels"),
        ({"capture_fps": 0}, "not shot at 0"),
    ],
)
def test_a_bad_region_or_rate_is_refused(options, cause):
    frames = drill(5, [])
    with pytest.raises(vqa.InputError, match=cause):
        vqa.open(frames, times_of(frames), **options)


def test_a_place_is_cached_with_the_videos_other_features(monkeypatch, tmp_path):
    monkeypatch.setenv("VQA_CACHE_DIR", str(tmp_path))
    view, store = View(open_footage(*passes(2, [(0, 2, "left")]))), FeatureStore()
    vqa.load().hybrid.features(view).windows(vqa.Span(0, 2))
    place_of(view, store, vqa.Span(0, 2))
    assert store.usage().videos == 1
