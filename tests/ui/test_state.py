"""The page's state, without a browser."""

import json
import shutil
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clips import passes
from vqa import Event, InputError, LabelsError, ModelError, Span, Timeline
from vqa.media import open_footage
from vqa.results import lanes
from vqa.runtime.clock import format_time
from vqa.ui import visitors as visitors_module
from vqa.ui.actions import Actions
from vqa.ui.lesson import Lesson
from vqa.ui.models import Models
from vqa.ui.panels import render, split_at_times
from vqa.ui.sheet import Sheet, Sheets, cell_time
from vqa.ui.uploads import Upload
from vqa.ui.visitors import Visitors

times = st.floats(0, 10_000)


@pytest.fixture
def visitors(tmp_path):
    return Visitors(tmp_path / "scratch", tmp_path / "corrections")


def perform(actions, tab, **message):
    actions.perform(tab, message)
    tab.opener.wait(60)
    tab.clip.worker.wait(60)


def upload(actions, tab, video):
    tab.visitor.uploads["token"] = sent = Upload.reserve(tab.visitor.folder, video.name)
    shutil.copy(video, sent.path)
    perform(actions, tab, do="open", token="token")
    return tab.clip


@given(st.text(), times)
def test_a_time_in_any_text_becomes_a_link_and_no_text_is_lost(words, time):
    text = f"{words} at {format_time(time)}."
    pieces = list(split_at_times(text, duration=time))
    assert "".join(piece for piece, _ in pieces) == text
    assert pieces[-2][1] == pytest.approx(time, abs=0.051)


def test_what_is_no_time_in_the_video_is_no_link():
    assert not any(seconds for _, seconds in split_at_times("2:1, 0:75 or 10:30, and 3.5", duration=100))


@given(st.lists(st.tuples(times, times).map(lambda ends: Span(*sorted(ends))), max_size=12))
def test_events_in_one_lane_never_overlap(spans):
    pairs = combinations(zip(spans, lanes(spans), strict=True), 2)
    assert not any(one.overlap(other) for (one, lane), (other, same) in pairs if lane == same)


def test_what_is_open_is_shared_and_not_read_again(tmp_path):
    footage = open_footage(*passes(1, []))
    lesson, sheets = Lesson(tmp_path), Sheets(tmp_path)
    marks, sheet = lesson.marks(footage, "a.mp4"), sheets.open(footage, "a.mp4")
    marks.add("hop", 0.5, 0.5)
    sheet.add(0.5)
    for file in tmp_path.iterdir():
        file.write_text("spoilt")
    assert lesson.marks(footage, "b.mp4") is marks and sheets.open(footage, "b.mp4") is sheet


def test_an_edit_keeps_the_hidden_digits_and_a_refused_one_changes_nothing(tmp_path):
    sheet = Sheet(path := tmp_path / "a.json", "a.mp4", 10)
    sheet.replace(Timeline("", [Event(1.2345, 2.3456, "a")]))
    [row] = sheet.rows
    sheet.edit(row, cell_time(1.2345), "3", "b")
    for cells in [("1", "11", "b"), ("soon", "3", "b"), ("4", "3", "b"), ("1", "3", " ")]:
        with pytest.raises(InputError):
            sheet.edit(row, *cells)
    assert sheet.timeline() == Sheet(path, "a.mp4", 10).timeline() == Timeline("", [Event(1.2345, 3, "b")])


def test_corrections_of_a_newer_version_are_refused(tmp_path):
    Sheet(path := tmp_path / "a.json", "a.mp4", 10).add(1)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 2}))
    with pytest.raises(LabelsError, match="newer"):
        Sheet(path, "a.mp4", 10)


def test_two_tabs_with_one_video_keep_each_others_corrections(visitors, model, flashes):
    actions, tabs = Actions(model.models(), None), [visitors.of("cookie").tab(name) for name in "ab"]
    for tab in tabs:
        upload(actions, tab, flashes)
    for time, tab in enumerate(tabs):
        perform(actions, tab, do="add", time=time)
    assert [event.start for event in tabs[0].clip.sheet.timeline().events] == [0, 1]


def test_an_upload_is_deleted_once_replaced_or_left_behind(visitors, model, flashes, monkeypatch):
    actions, visitor = Actions(model.models(), None), visitors.of("cookie")
    first, second = (upload(actions, visitor.tab("a"), flashes) for _ in range(2))
    first.worker.wait(60)
    monkeypatch.setattr(visitors_module, "KEPT_SECONDS", 0)
    visitors.sweep()
    assert (first.upload.path.exists(), second.upload.path.exists()) == (False, True)
    visitor.leave("a")
    visitors.sweep()
    assert not second.upload.path.exists()


def test_a_file_from_the_command_line_is_never_copied(visitors, model, flashes, tmp_path):
    tab = visitors.of("cookie").tab("a")
    perform(Actions(model.models(), flashes), tab, do="arrive")
    assert tab.clip.playable == flashes
    assert not any(path.is_file() for path in tmp_path.rglob("*"))
    visitors.close()
    assert flashes.is_file()


def test_a_model_that_fails_to_load_says_why_and_is_tried_again(visitors, model, flashes):
    failures = [ModelError("cannot download the model")]

    def load():
        if failures:
            raise failures.pop()
        return model

    actions, tab = Actions(Models(load, load), None), visitors.of("cookie").tab("a")
    upload(actions, tab, flashes)
    assert "cannot download the model" in render("status", tab)
    perform(actions, tab, do="resume")
    assert "Ready" in render("status", tab)


def test_a_stale_tab_cannot_write_over_corrections_unasked(visitors, model, flashes):
    actions, visitor = Actions(model.models(), None), visitors.of("cookie")
    sheet = upload(actions, visitor.tab("a"), flashes).sheet
    perform(actions, visitor.tab("a"), do="add", time=3)
    perform(actions, stale := visitor.tab("b"), do="summarize")
    assert [event.start for event in sheet.timeline().events] == [3]
    assert "another tab" in render("status", stale)
    assert 'data-text="replace" data-confirm' in render("timeline", stale)
    perform(actions, stale, do="summarize", text="replace")
    assert [event.text for event in sheet.timeline().events] == ["a flash"] * 2
