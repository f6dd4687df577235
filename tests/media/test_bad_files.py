import hashlib
import os
import re
import warnings
from pathlib import Path

import av
import numpy as np
import pytest

from tests.media.samples import FPS, X264, counting, encode, number_in, overwrite
from vqa.errors import DamagedVideoWarning, VideoError
from vqa.media import open_footage
from vqa.runtime.clock import parse_time


def stretches(caught):
    found = (re.findall(r"([\d:.]+) to ([\d:.]+)", str(warning.message)) for warning in caught)
    return [(parse_time(start), parse_time(end)) for pairs in found for start, end in pairs]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".avi", ".mpg", ".flv"])
def test_damage_in_the_middle_is_named_and_later_times_stay_true(tmp_path, suffix):
    path = counting(
        tmp_path / f"a{suffix}", 250, mux={"cluster_time_limit": "500"} if suffix == ".mkv" else {}
    )
    overwrite(path, 0.4, 0.55)
    with pytest.warns(DamagedVideoWarning) as caught:
        footage = open_footage(path)
        assert number_in(footage.frame_at(9).pixels) == 9 * FPS
        assert len(list(footage.frames())) > 180
    assert len(caught) == 1
    lost = stretches(caught)
    assert 3 < lost[0][0] < 4.8 < lost[-1][1] < 7
    assert footage.info.duration == pytest.approx(10)


@pytest.mark.parametrize("suffix", [".ts", ".mpg", ".flv"])
def test_a_long_loss_is_not_taken_for_a_new_clock(tmp_path, suffix):
    path = counting(tmp_path / f"a{suffix}", 30 * FPS)
    overwrite(path, 0.3, 0.8)
    with pytest.warns(DamagedVideoWarning) as caught:
        footage = open_footage(path)
    assert stretches(caught) == [pytest.approx((9, 24), abs=1)]
    assert number_in(footage.frame_at(28).pixels) == pytest.approx(28 * FPS, abs=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [".ts", ".mpg", ".flv", ".avi", ".mkv"])
def test_a_still_screen_while_the_sound_goes_on_is_not_damage(tmp_path, suffix):
    options = X264 | {"bf": "0", "x264-params": "keyint=20"}
    footage = open_footage(
        counting(tmp_path / f"a{suffix}", 150, options=options, beep=1, sound="mp3", still=range(25, 100))
    )
    assert footage.info.duration == pytest.approx(6, abs=0.1)


def test_one_broken_frame_is_named_as_a_stretch(tmp_path):
    path = counting(tmp_path / "a.h264")
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.warns(DamagedVideoWarning) as caught:
        open_footage(path)
    [(start, end)] = stretches(caught)
    assert start < end


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi", ".flv"])
def test_a_stopped_download_plays_as_far_as_it_got(tmp_path, suffix):
    path = counting(tmp_path / f"a{suffix}", 250, mux={"movflags": "faststart"} if suffix == ".mp4" else {})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.warns(DamagedVideoWarning) as caught:
        footage = open_footage(path)
    assert 4 < footage.info.duration < 5.5
    assert stretches(caught) == [pytest.approx((footage.info.duration, 10), abs=0.3)]


def test_damage_in_a_long_file_is_told_once_when_it_is_met(tmp_path):
    path = counting(tmp_path / "a.mp4", 250, size=(640, 360))
    overwrite(path, 0.4, 0.6)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        footage = open_footage(path)
        assert not caught
        times = np.arange(0, 10, 0.2)
        frames = list(footage.frames_at(times, (96, 64)))
        again = [footage.frame_at(time, (96, 64)) for time in times[20:36:3]]
    assert len(caught) == 1
    assert 3.5 < stretches(caught)[0][0] < 5 < stretches(caught)[-1][1] < 7.5
    assert [frame.time for frame in again] == [frame.time for frame in frames[20:36:3]]
    assert number_in(frames[-1].pixels) == 245


def test_a_disk_that_fails_midway_gives_a_refusal(tmp_path, monkeypatch):
    def failing(*_):
        raise av.error.OSError(5, "Input/output error")

    monkeypatch.setattr("vqa.media.index.readable_packets", failing)
    with pytest.raises(VideoError, match=r"cannot read a\.mp4: Input/output error"):
        open_footage(counting(tmp_path / "a.mp4", 5))


def test_what_is_not_a_video_file_is_refused(tmp_path):
    counting(tmp_path / "real.mp4", 5)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    (tmp_path / "empty.mp4").touch()
    causes = {
        "": "a folder",
        "gone.mp4": "does not exist",
        "empty.mp4": "is empty",
        "list.mp4": "not a video",
    }
    for name, cause in causes.items():
        with pytest.raises(VideoError, match=cause):
            open_footage(tmp_path / name)


@pytest.mark.parametrize("name", ["a.mp4", "a.h264"])
@pytest.mark.parametrize("size", [(8400, 64), (6400, 6400)])
def test_a_picture_beyond_8k_is_refused(tmp_path, name, size):
    path = encode(tmp_path / name, [av.VideoFrame.solid(*size)], options={"preset": "ultrafast"})
    with pytest.raises(VideoError, match="beyond 8K"):
        open_footage(path)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no colons in names")
def test_a_relative_name_with_a_colon_is_a_file(tmp_path, monkeypatch):
    counting(tmp_path / "door:12.mp4", 5)
    monkeypatch.chdir(tmp_path)
    footage = open_footage("door:12.mp4")
    monkeypatch.chdir(tmp_path.parent)
    assert number_in(footage.frame_at(0.1).pixels) == 2


def test_a_file_that_changes_is_never_mixed_with_its_old_self(tmp_path):
    path = counting(tmp_path / "a.mp4", 30)
    footage = open_footage(path)
    assert footage.fingerprint() == hashlib.sha256(path.read_bytes()).hexdigest()
    counting(path, 40)
    for use in (footage.fingerprint, lambda: footage.frame_at(0)):
        with pytest.raises(VideoError, match="changed on disk"):
            use()
    path.unlink()
    with pytest.raises(VideoError, match="deleted"):
        footage.frame_at(0)


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no change time")
def test_a_change_that_keeps_size_and_date_is_noticed_but_a_new_mode_is_not_a_change(tmp_path):
    path = counting(tmp_path / "a.mp4", 30)
    footage, status = open_footage(path), path.stat()
    footage.fingerprint()
    path.chmod(0o600)
    assert number_in(footage.frame_at(1).pixels) == 25
    overwrite(path, 0.5, 0.51)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(VideoError, match="changed on disk"):
        footage.frame_at(0)


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="lists open files as Linux does")
def test_no_file_stays_open_between_calls(tmp_path):
    path = counting(tmp_path / "a.mp4")
    footage = open_footage(path)
    frames = footage.frames_at([1])
    next(frames)
    assert path.resolve() not in [link.resolve() for link in Path("/proc/self/fd").iterdir()]
