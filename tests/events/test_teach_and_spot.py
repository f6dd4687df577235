"""Teaching and spotting, with the real motion encoder."""

import json
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy

import vqa
from tests.drills import FPS, drill, events_of, times_of
from vqa.export import FORMATS
from vqa.labels import LabelledEvent, LabelledVideo, read_labels
from vqa.media import open_footage
from vqa.media.write import write_video


def frames_of(events):
    return [round(event.start * FPS) for event in events]


def test_every_occurrence_is_spotted_at_its_frame_even_a_third_of_a_second_apart(lesson):
    found = vqa.open(lesson.video).spot(lesson.file)
    assert [event.text for event in found] == [event.label for event in lesson.truth]
    assert frames_of(found) == frames_of(lesson.truth)
    assert all(event.start == event.end and 0.5 <= event.score <= 1 for event in found)
    assert {event.start for event in found} <= set(open_footage(lesson.video).times)


def test_the_order_is_learned_and_each_event_is_cross_validated(lesson):
    assert lesson.taught.orders == [["take-off", "peak", "landing"]]
    report = {each.label: (each.examples, each.accuracy, each.false) for each in lesson.taught.report}
    assert report == dict.fromkeys(["take-off", "peak", "landing"], (3, 1, 0)) | {"jab": (4, 1, 0)}


def test_what_was_not_reviewed_was_not_taught_as_a_negative(lesson):
    assert frames_of(vqa.open(lesson.shown).spot(lesson.taught, start=12.5)) == [390, 399, 408, 438]


@pytest.mark.parametrize("moves", [[], [(10, "slide")]])
def test_nothing_is_spotted_in_footage_without_the_events(lesson, moves):
    frames = drill(90, moves)
    assert vqa.open(frames, times_of(frames)).spot(lesson.taught) == []


def test_an_event_on_the_seam_of_two_parts_of_a_long_video_is_found_once(lesson):
    frames = drill(1100, [(503, "hop"), (1021, "jab")])
    found = vqa.open(frames, times_of(frames)).spot(lesson.taught)
    assert frames_of(found) == [503, 512, 521, 1024]


def test_spans_are_learned_and_get_their_edges(tmp_path):
    clips = []
    for count, shown in [(160, [(0, "circle"), (99, "slide")]), (61, [(0, "circle")]), (61, [(0, "slide")])]:
        path = tmp_path / f"{len(clips)}.mp4"
        write_video(path, drill(count, shown, seed=len(clips)), FPS)
        clips.append(LabelledVideo(path, complete=True, events=events_of(shown)))
    taught = vqa.teach(clips)
    assert [(each.kind, each.accuracy) for each in taught.report] == [("span", 1)] * 2
    unseen = [(30, "slide"), (140, "circle")]
    frames = drill(230, unseen)
    found = vqa.open(frames, times_of(frames)).spot(taught)
    assert [event.text for event in found] == ["slide", "circle"]
    for event, true in zip(found, events_of(unseen), strict=True):
        assert (event.start, event.end) == pytest.approx((true.start, true.end), abs=0.15)
    twitch = drill(61, [(20, "jab")])
    assert vqa.open(twitch, times_of(twitch)).spot(taught, min_score=0)


def test_a_lone_example_is_learned_but_said_to_need_more(lesson):
    taught = vqa.teach([LabelledVideo(lesson.video, events=lesson.truth[1:2])])
    [learned] = taught.report
    assert learned.accuracy is None and learned.needs_more
    assert frames_of(vqa.open(lesson.video).spot(taught, start=4)) == [159]


def test_three_real_swings_teach_the_impact_of_others(shared):
    swings = read_labels(shared / "data/golf/train.jsonl")
    taught = vqa.teach(swings[8:11])
    other = read_labels(shared / "data/repetitions/train.jsonl")[30]
    assert vqa.open(other.video).spot(taught) == []
    for swing in swings[13:14]:
        found = vqa.open(swing.video).spot(taught)
        assert [event.text for event in found] == [event.label for event in swing.events]
        assert found[5].start == pytest.approx(swing.events[5].start, abs=0.04)


def test_the_commands_print_a_report_then_events_and_counts(run, lesson, tmp_path):
    code, out, _ = run("teach", lesson.labels, "-o", tmp_path / "again.events")
    assert code == 0 and "take-off > peak > landing" in out and "100%" in out
    assert (tmp_path / "again.events").read_bytes() == lesson.file.read_bytes()
    assert lesson.file.stat().st_size < 100_000

    saving = "--clips", tmp_path / "clips", "--reel", tmp_path / "reel.mp4", "--pad", 0.5
    _, out, _ = run("spot", lesson.video, "--events", lesson.file, "--label", "jab", "--json", *saving)
    printed = json.loads(out)
    assert printed["counts"] == {"jab": 2} and [event["start"] for event in printed["events"]] == [3.1, 3.4]
    assert len(list((tmp_path / "clips").iterdir())) == 2
    assert open_footage(tmp_path / "reel.mp4").info.duration == pytest.approx(1.3, abs=0.04)
    for name in FORMATS:
        assert "landing" in run("spot", lesson.video, "--events", lesson.file, "--format", name)[1]


def test_taught_events_are_a_system_in_eval(run, lesson, tmp_path):
    code, out, _ = run(
        "eval", lesson.labels, "--systems", f"spot:events={lesson.file}", "--task", "points", "-o", tmp_path
    )
    [row] = [line for line in out.splitlines() if "within 0 frames" in line]
    assert code == 0 and "100" in row


def test_bad_input_is_refused_in_one_line(run, lesson, tmp_path):
    (tmp_path / "none.jsonl").write_text(json.dumps({"video": str(lesson.video), "captions": ["a square"]}))
    spot = "spot", lesson.video, "--events"
    for arguments, cause in [
        (("teach", tmp_path / "none.jsonl", "-o", tmp_path / "x"), "none.jsonl names 0 events"),
        (("teach", lesson.labels, "-o", lesson.labels), "labels file"),
        ((*spot, tmp_path / "missing"), "no events file"),
        ((*spot, lesson.labels), "not a file from `vqa teach`"),
        ((*spot, lesson.file, "--label", "smash"), "no event 'smash'"),
        ((*spot, lesson.file, "--reel", lesson.video), "b.mp4"),
        ((*spot, lesson.file, "--format", "csv", "-o", lesson.file), "events file"),
        ((*spot, lesson.file, "--adapter", "no-motion"), "need a motion encoder"),
    ]:
        code, out, error = run(*arguments)
        assert (code, out, error.count("\n")) == (1, "", 1) and cause in error
    with pytest.raises(vqa.LabelsError, match=r"b\.mp4 lasts"):
        vqa.teach([LabelledVideo(lesson.video, events=[LabelledEvent(99, 99, "late")])])


def test_a_newer_damaged_or_foreign_file_is_refused(lesson, tmp_path):
    taught, path = lesson.taught, tmp_path / "x.events"
    video = vqa.open(lesson.video)

    def changed(**fields):
        return replace(taught, settings=taught.settings.model_copy(update=fields)).to_bytes()

    for content, cause in [
        (changed(format_version=2), "needs a newer"),
        (changed(encoder="another"), "taught with another"),
        (taught.to_bytes()[:-9], "damaged"),
        (
            replace(taught, arrays=taught.arrays | {"timing weights": np.zeros((2, 3, 4))}).to_bytes(),
            "damaged",
        ),
        (safetensors.numpy.save({"weights": np.zeros(3)}), "not a file from"),
    ]:
        path.write_bytes(content)
        with pytest.raises(vqa.ModelError, match=f"x.events .*{cause}"):
            video.spot(path)
