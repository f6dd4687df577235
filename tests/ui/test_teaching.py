"""Teaching in the page, with the real motion encoder."""

import pytest
from playwright.sync_api import expect

import vqa
from tests.drills import FPS, drill
from vqa.labels import read_labels
from vqa.media import open_footage
from vqa.media.write import write_video
from vqa.ui.marks import Marks


def test_step_mark_teach_correct_and_teach_again(visit, url, tmp_path):
    write_video(tmp_path / "a.mp4", drill(120, [(20, "jab"), (50, "jab"), (90, "jab")]), FPS)
    write_video(tmp_path / "b.mp4", drill(60, [(30, "jab")]), FPS)
    user = visit(url)
    user.open(tmp_path / "a.mp4")
    user.press("Teach", "tab")
    user.press("Mark this frame")
    expect(user("#teach .problem")).to_contain_text("name first")

    for key in ">>....,":
        user.page.keyboard.press(key)
    expect(user("#teach .frame")).to_contain_text("frame 23")
    user.type("#teach .naming", "<b>jab")
    expect(user(".mark-row")).to_contain_text("0:00.767")
    user.brightness_at(53.5 / FPS)
    user.press("+ <b>jab")
    expect(user("#strip .marked .event")).to_have_count(2)
    user.press("Teach")
    expect(user("#strip .spotted .event")).to_have_count(3)
    expect(user(".mark-row.waiting")).to_contain_text("0:03.100")

    user(".mark-row.waiting .time").click()
    user.press("Next frame")
    expect(user("#teach .frame")).to_contain_text("frame 94")
    user(".mark-row.waiting").get_by_label("Move to this frame").click()
    expect(user(".mark-row").last).to_contain_text("0:03.133")

    user.open(tmp_path / "b.mp4")
    user.press("Spot")
    user(".mark-row.waiting").get_by_label("Right").click()
    expect(user("#strip .marked .event")).to_have_count(1)
    user.press("Teach again")
    expect(user("#teach .scores td").nth(1)).to_have_text("4")
    assert vqa.load_events(user.download("Events file", tmp_path)).labels == ["<b>jab"]
    assert [len(video.events) for video in read_labels(user.download("Marks", tmp_path))] == [3, 1]

    user.send(tmp_path / "a.mp4", "wrong.events", "Load events")
    expect(user("#teach .problem")).to_contain_text("wrong.events is damaged")


def test_verdicts_become_labels_and_outlast_the_server(flashes, tmp_path):
    def opened():
        return Marks(tmp_path / "marks.jsonl", open_footage(flashes), "../flashes.mp4")

    marks, results = opened(), [vqa.Event(time, time, "flash", 0.9) for time in (1, 3, 4, 5)]
    marks.add("dark", 0.95, 0.23)
    marks.offer(results)
    span, _, wrong, misnamed, _ = marks.rows
    marks.move(span, 0)
    marks.drop(wrong)
    marks.keep(misnamed, "glare")
    marks.confirm(2)
    with pytest.raises(vqa.InputError, match="changed meanwhile"):
        marks.drop(wrong)

    again = opened()
    labels = again.labels(flashes)
    assert [(e.start, e.end, e.label) for e in labels.events] == [
        (0, 0.9, "dark"),
        (1, 1, "flash"),
        (4, 4, "glare"),
    ]
    assert [labels.is_reviewed(result) for result in results] == [True, True, False, False]
    again.offer(results)
    assert [event.start for event in again.rows.values() if event.score] == [4, 5]
    again.clear()
    assert opened().empty
