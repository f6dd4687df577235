import pytest

import vqa
from tests.clips import FPS, passes
from vqa.media.write import write_video


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VQA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def model(tiny):
    return vqa.load(tiny.adapter)


@pytest.fixture
def folder(tmp_path):
    """Three clips, two of them named for their time, and two files that are no videos."""
    root = tmp_path / "footage"
    clips = {"door_20250301_180000.mp4": "left", "yard/cam_20250302_090000.MP4": "down", "undated.mp4": "up"}
    for name, way in clips.items():
        write_video(root / name, passes(4, [(1, 3, way)])[0], FPS)
    (root / "broken.mp4").write_text("not a video")
    (root / "notes.txt").write_text("nor this")
    return root


@pytest.fixture
def library(folder, model):
    return vqa.Library(folder, model)
