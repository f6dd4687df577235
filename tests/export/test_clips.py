import re

import av
import numpy as np
import pytest

from tests.media.samples import FPS, X264, counting, number_in, numbered
from vqa import export
from vqa.errors import Cancelled, InputError, OutputError
from vqa.export.targets import safe_stem
from vqa.media import open_footage
from vqa.results import Span
from vqa.runtime.progress import on_progress


def beep_time(path):
    with av.open(str(path)) as container:
        assert [stream.codec_context.name for stream in container.streams] == ["h264", "aac"]
        for block in container.decode(audio=0):
            if len(loud := np.flatnonzero(np.abs(block.to_ndarray()[0]) > 0.2)):
                return block.time + loud[0] / block.sample_rate
    return None


def time_of(footage, number):
    return next(frame.time for frame in footage.frames() if number_in(frame.pixels) == number)


@pytest.mark.parametrize(
    ("name", "codec", "options", "sound"),
    [
        ("a.mp4", "libx264", X264, "aac"),
        ("a.ts", "libx264", X264, "aac"),
        ("a.mpg", "mpeg2video", {"g": "15", "bf": "2"}, "mp2"),
        ("a.avi", "mpeg4", {"g": "15"}, "pcm_s16le"),
        ("a.webm", "libvpx", {"g": "20", "deadline": "realtime"}, "libopus"),
    ],
)
def test_a_clip_holds_exactly_its_frames_with_the_sound_in_sync(tmp_path, name, codec, options, sound):
    footage = open_footage(counting(tmp_path / name, 200, codec, options, beep=7, sound=sound))
    span = Span(time_of(footage, 163), time_of(footage, 188))
    clip = open_footage(export.save_clip(footage, span, tmp_path / "clip.mp4"))
    assert [number_in(frame.pixels) for frame in clip.frames()] == list(range(163, 188))
    assert clip.info.duration == pytest.approx(1, abs=0.001)
    assert beep_time(clip.path) == pytest.approx(time_of(clip, 7 * FPS), abs=0.015)


def test_sound_stays_in_sync_after_a_clock_restart(tmp_path):
    parts = [
        counting(tmp_path / "part.ts", 50, first=first, beep=beep).read_bytes()
        for first, beep in ((0, 9), (50, 1))
    ]
    (path := tmp_path / "joined.ts").write_bytes(b"".join(parts))
    copy = open_footage(export.save_playable_copy(open_footage(path), tmp_path / "copy.mp4"))
    # An overlap of up to 20 ms at the join is played rather than cut.
    assert beep_time(copy.path) == pytest.approx(time_of(copy, 75), abs=0.025)


def test_clips_are_upright_padded_inside_the_video_and_safely_named(tmp_path):
    footage = open_footage(counting(tmp_path / "-a b&c'.mp4", 50, matrix=(0, 1, -1, 0)))
    moments = [Span(1.5, 1.9), Span(0.1, 0.3), Span(0.1, 0.3)]
    paths = export.save_clips(footage, moments, tmp_path / "clips", pad=0.5)
    assert len(set(paths)) == 3
    assert all(re.fullmatch(r"\w[\w.-]+\.mp4", path.name) for path in paths)
    clips = [open_footage(path) for path in paths]
    assert [clip.info.duration for clip in clips] == pytest.approx([1, 0.8, 0.8])
    assert number_in(np.rot90(clips[0].frame_at(0).pixels)) == 25


@pytest.mark.parametrize("name", ["cafe\u0301", "वीडियो", "视频-1"])
def test_a_name_in_any_script_is_kept(name):
    assert safe_stem(f"{name}: ?") == name


def test_an_array_with_odd_sides_and_uneven_times_keeps_its_clock(tmp_path):
    footage = open_footage([numbered(number, (97, 65)) for number in range(4)], [0, 0.1, 0.2, 3])
    clip = open_footage(export.save_clip(footage, Span(0.05, 2), tmp_path / "a.mp4"))
    assert [(frame.time, number_in(frame.pixels)) for frame in clip.frames()] == [
        (0, 0),
        (0.05, 1),
        (0.15, 2),
    ]
    assert (clip.info.duration, clip.info.width, clip.info.height) == (1.95, 98, 66)
    instant = open_footage(export.save_clip(footage, Span(0.15, 0.15), tmp_path / "b.mp4"))
    assert [number_in(frame.pixels) for frame in instant.frames()] == [1]


def test_refusals_write_nothing(tmp_path):
    footage = open_footage(counting(tmp_path / "a.mp4", 25))
    with pytest.raises(OutputError, match="the video being read"):
        export.save_clip(footage, Span(0, 1), tmp_path / ".." / tmp_path.name / "a.mp4")
    with pytest.raises(InputError, match="not a stretch"):
        export.save_clips(footage, [Span(0, 1), Span(5, 6)], tmp_path)
    with pytest.raises(InputError, match="pad"):
        export.save_clips(footage, [Span(0, 1)], tmp_path, pad=-1)

    def cancel(progress):
        if progress.done == 10:
            raise Cancelled

    with on_progress(cancel), pytest.raises(Cancelled):
        export.save_playable_copy(footage, tmp_path / "copy.mp4")
    assert list(tmp_path.iterdir()) == [footage.path]


@pytest.mark.filterwarnings("ignore::vqa.errors.DamagedVideoWarning")
@pytest.mark.parametrize(
    ("name", "plays"),
    [
        ("h264-bframes.mp4", True),
        ("rotated-90.mp4", True),
        ("vp9-odd-size.webm", True),
        ("hevc-10bit.mp4", False),
        ("really-matroska.mp4", False),
        ("browser-recording.webm", False),
        ("fragmented.mp4", False),
        ("trimmed-edit-list.mp4", False),
        ("start-offset.ts", False),
        ("animation.gif", False),
        ("audio-longer.mkv", False),
        ("damaged-middle.mp4", False),
    ],
)
def test_a_browser_gets_the_file_or_a_copy_on_the_same_clock(shared, tmp_path, name, plays):
    footage = open_footage(shared / "ordinary-videos" / name)
    assert export.plays_in_browser(footage) == plays
    copy = open_footage(export.save_playable_copy(footage, tmp_path / "copy.mp4"))
    assert export.plays_in_browser(copy)
    assert copy.info.duration == pytest.approx(footage.info.duration, abs=0.001)
    ours, theirs = ([f.time for f in each.frames() if f.pixels.mean() > 230] for each in (footage, copy))
    assert theirs == pytest.approx(ours, abs=0.001)


def test_a_reel_holds_each_moment_once_in_time_order(tmp_path):
    footage = open_footage(counting(tmp_path / "a.mp4", 100, "libx264", X264))
    moments = [Span(first / FPS, stop / FPS) for first, stop in [(70, 73), (10, 14), (12, 16)]]
    reel = open_footage(export.save_reel(footage, moments, tmp_path / "reel.mp4"))
    assert [number_in(frame.pixels) for frame in reel.frames()] == [*range(10, 16), 70, 71, 72]
