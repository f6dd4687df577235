import pytest

from tests.clips import FPS, passes
from vqa import Span
from vqa.features.plan import make_plan
from vqa.media import open_footage
from vqa.tasks.caption import _AFTERTHOUGHT, _with_heading


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("A person is moving to the left.", "A person is moving down the picture."),
        ("Two cars are moving to the left.", "Two cars are moving down the picture."),
        ("A person walks, moving to the left.", "A person walks, moving down the picture."),
    ],
)
def test_the_measured_direction_leaves_a_whole_sentence(written, said):
    frames = passes(2, [(0, 2, "down")], side=28)[0]
    footage = open_footage(frames, [number / FPS for number in range(len(frames))])
    whole = Span(0, footage.info.duration)
    assert _with_heading(written, make_plan(footage, whole, 8).windows(whole)) == said


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("People gather outside a building, possibly a church.", "People gather outside a building."),
        ("A man in a red, white, and blue shirt rides a bike.", None),
        ("A woman wearing a long, black dress dances.", None),
        ("In the first frame of the video, a man runs.", None),
    ],
)
def test_only_a_trailing_clause_is_cut_from_a_stock_caption(written, kept):
    assert _AFTERTHOUGHT.sub(r"\1.", written) == (kept or written)
