"""Index a folder once, and keep up with what happens to it."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import vqa
from tests.clips import FPS, passes
from vqa.features.store import FeatureStore
from vqa.media.write import write_video

QUERY = "a square slides left"


def names(paths):
    return [path.name for path in paths]


def reasons(found):
    return {gap.video.name: gap.reason for gap in found.gaps}


def encoding_steps(work):
    steps = []
    with vqa.on_progress(steps.append):
        work()
    return sum(step.stage in ("Encoding motion", "Encoding keyframes") and step.done > 0 for step in steps)


def test_it_estimates_first_lists_the_unreadable_and_then_skips_what_is_done(library, cache):
    estimates = []
    first = library.index(on_estimate=lambda estimate: estimates.append((estimate, FeatureStore().usage())))
    ((estimate, usage),) = estimates
    assert (estimate.videos, estimate.footage_seconds, usage.indexed_bytes) == (4, pytest.approx(12), 0)
    assert len(first.encoded) == 3 and reasons(first)["broken.mp4"].startswith("it is not a video")
    again = library.index()
    assert (again.encoded, again.unchanged, again.gaps) == ([], first.encoded, first.gaps)


def test_search_gives_what_find_gives_without_opening_a_video(library, model, monkeypatch):
    videos = library.index().encoded
    expected = {(v, m.start, m.end): m.score for v in videos for m in model.open(v).find(QUERY, 0)}
    monkeypatch.setattr("av.open", None)
    hits = library.search(QUERY, 0).moments
    assert {(hit.video, hit.start, hit.end): hit.score for hit in hits} == pytest.approx(expected, abs=1e-4)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert library.search(QUERY, 0, top=1).moments == hits[:1]


def test_changed_moved_and_deleted_files_are_noticed(library, folder):
    library.index()
    (folder / "undated.mp4").rename(folder / "yard" / "renamed.mp4")
    write_video(folder / "door_20250301_180000.mp4", passes(2, [(0, 2, "right")])[0], FPS)
    (folder / "yard" / "cam_20250302_090000.MP4").unlink()
    stale = library.search(QUERY, 0)
    assert {hit.video.name for hit in stale.moments} == {"renamed.mp4"}
    assert "changed" in reasons(stale)["door_20250301_180000.mp4"]
    assert "no longer there" in reasons(stale)["cam_20250302_090000.MP4"]

    done = library.index()
    assert names(done.encoded) == names(done.changed) == ["door_20250301_180000.mp4"]
    assert (names(done.moved), names(done.deleted)) == (["renamed.mp4"], ["cam_20250302_090000.MP4"])
    assert reasons(library.search(QUERY)).keys() == {"broken.mp4"}


def test_a_change_that_keeps_the_size_and_date_is_noticed(library, folder):
    library.index()
    video = folder / "undated.mp4"
    before = video.stat()
    video.write_bytes(bytes(before.st_size))
    os.utime(video, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "changed" in reasons(library.search(QUERY))["undated.mp4"]


def test_a_stopped_run_can_be_searched_meanwhile_and_resumes(library, folder, model):
    everything = encoding_steps(library.index)
    whole = library.search(QUERY, 0)
    library.forget()
    meanwhile = []

    def stop_midway(progress):
        if (progress.stage, progress.done) == ("Indexing", 2):
            with vqa.on_progress(lambda _: None):
                meanwhile.append(vqa.Library(folder, model).search(QUERY, 0))
            with pytest.raises(vqa.OutputError, match="another run"):
                vqa.Library(folder, model).index()
            raise vqa.Cancelled

    with pytest.raises(vqa.Cancelled), vqa.on_progress(stop_midway):
        library.index()
    assert meanwhile[0].videos == 1 and reasons(meanwhile[0])["undated.mp4"] == "not indexed yet"
    assert 0 < encoding_steps(library.index) < everything
    assert library.search(QUERY, 0) == whole


def test_the_cap_spares_an_indexed_folder_until_it_is_forgotten(
    library, folder, model, tmp_path, monkeypatch
):
    monkeypatch.setenv("VQA_CACHE_GB", "0")
    library.index()
    shutil.copy(folder / "undated.mp4", (tmp_path / "other").mkdir() or tmp_path / "other")
    other = vqa.Library(tmp_path / "other", model)
    other.index()
    FeatureStore().write("another video", "key", b"sets off the cap")
    FeatureStore().clear()
    assert encoding_steps(lambda: library.search(QUERY)) == 0
    library.forget()
    assert encoding_steps(lambda: other.search(QUERY)) == 0
    other.forget()
    assert not list(FeatureStore().usage().folder.rglob("*.vqa-*"))
    with pytest.raises(vqa.InputError, match="not indexed yet"):
        library.search(QUERY)


def test_a_subfolder_of_an_indexed_one_can_be_searched(library, folder, model):
    library.index()
    found = vqa.Library(folder / "yard", model).search(QUERY, 0)
    assert {hit.video for hit in found.moments} == {folder / "yard" / "cam_20250302_090000.MP4"}
    assert not found.gaps


def test_an_index_of_a_newer_version_is_refused(library, cache):
    library.index()
    with closing(sqlite3.connect(next(cache.rglob("*.sqlite")))) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(vqa.InputError, match="newer"):
        library.search(QUERY)


def test_damaged_stretches_are_listed(library, folder, shared):
    shutil.copy(shared / "ordinary-videos" / "truncated.mp4", folder)
    library.index()
    (gap,) = [gap for gap in library.search(QUERY).gaps if gap.video.name == "truncated.mp4"]
    assert gap.span.duration > 0
