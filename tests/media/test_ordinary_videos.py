import json
import warnings

import numpy as np
import pytest

from tests.conftest import SHARED
from vqa.errors import DamagedVideoWarning, VideoError
from vqa.media import open_footage

LISTING = SHARED / "ordinary-videos" / "expected.json"
CASES = json.loads(LISTING.read_text(encoding="utf-8")) if LISTING.exists() else []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_gives_its_expected_outcome(shared, case):
    path = shared / "ordinary-videos" / case["file"]
    if case["outcome"] == "refuse":
        with pytest.raises(VideoError, match=case["file"]) as refusal:
            open_footage(path)
        assert "\n" not in str(refusal.value)
        return

    expected_warnings = [DamagedVideoWarning] * (case["outcome"] == "warn")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        footage = open_footage(path)
        assert [warning.category for warning in caught] == expected_warnings
        times = np.arange(0, footage.info.duration, 0.05)
        frames = list(footage.frames_at(times, (64, 64)))
        assert len(caught) == len(expected_warnings)

    assert footage.info.duration == pytest.approx(case["duration"], abs=case["tolerance"])
    assert footage.frame_at(0).pixels.shape == (case["height"], case["width"], 3)
    assert frames[0].pixels[2, 4, 0] > 60, "the bar is at the top left"
    white = times[[frame.pixels.mean() > 230 for frame in frames]]
    if case["flash"]:
        assert [white[0], white[-1] + 0.05] == pytest.approx(case["flash"], abs=case["tolerance"])
    else:
        assert not len(white)
