import numpy as np
import pytest

from vqa.errors import InputError, OutputError
from vqa.media import open_footage
from vqa.media.write import write_video
from vqa.results import VideoInfo

ORANGE = np.full((33, 47, 3), (180, 90, 40), np.uint8)


def test_written_frames_read_back(tmp_path):
    write_video(tmp_path / "a.mp4", [ORANGE] * 30, 30000 / 1001)
    footage = open_footage(tmp_path / "a.mp4")
    assert footage.info == VideoInfo(1.001, 48, 34, 29.97)
    assert np.abs(footage.frame_at(0.5).pixels.astype(int) - ORANGE[0, 0]).max() <= 3


@pytest.mark.parametrize("frames", [[], [ORANGE, ORANGE[:10]], [ORANGE / 255]])
def test_bad_frames_leave_the_old_file_alone(tmp_path, frames):
    (path := tmp_path / "a.mp4").write_text("old")
    with pytest.raises(InputError):
        write_video(path, frames, 25)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_impossible_path_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OutputError, match="cannot write"):
        write_video(tmp_path / "file" / "a.mp4", [ORANGE], 25)
