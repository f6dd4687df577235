import pytest
from hypothesis import given
from hypothesis import strategies as st

from vqa.errors import LabelsError
from vqa.labels import label_timeline, read_labels, write_labels
from vqa.results import Event, Span, Timeline


def saved(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


def test_every_field_survives_writing_and_reading(tmp_path):
    line = (
        '{"video": "v/a.mp4", "group": 7, "reviewed": [[0, 4]], "absent": ["a fall"], "captions": ["é"],'
        '"events": [{"label": "a\u00a0 walk", "start": "1:03.5", "end": 65}], "camera": "mine", "questions":'
        '[{"question": "How many?", "answer": 2, "choices": [1, 2], "evidence": [[1, 2]]}]}'
    )
    [video] = read_labels(saved(tmp_path, "a.jsonl", line))
    assert (video.video, video.group) == ((tmp_path / "v/a.mp4").resolve(), "7")
    assert (video.events[0].start, video.questions[0].evidence) == (63.5, [Span(1, 2)])
    assert video.events[0].label == "a walk"
    assert video.is_reviewed(Span(1, 2))
    assert not video.is_reviewed(Span(5, 6))
    write_labels([video], tmp_path / "b.jsonl")
    assert read_labels(tmp_path / "b.jsonl") == [video]


@given(st.lists(st.tuples(st.floats(0, 1e5), st.floats(0, 100), st.text()), unique=True))
def test_any_corrected_timeline_is_read_back(tmp_path_factory, rows):
    folder = tmp_path_factory.getbasetemp()
    events = [Event(start, start + length, " ".join(f"<{text}>".split())) for start, length, text in rows]
    write_labels([label_timeline(folder / "a.mp4", Timeline("", events))], folder / "a.jsonl")
    [video] = read_labels(folder / "a.jsonl")
    assert [Event(event.start, event.end, event.label) for event in video.events] == events


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"video": "b", "events": [{"label": "x", "start": 5, "end": 3}]}', "end 3.0 is before start 5.0"),
        ('{"video": "b", "events": [{"label": "x", "start": NaN, "end": 3}]}', "start"),
        ('{"video": "b", "events": [{"start": 1, "end": 3}]}', "label is missing"),
        ('{"video": "b", "event": []}', "did you mean 'events'"),
        ('{"video": "b", "reviewed": [[3, 1]]}', "before start"),
        ('{"video": "b", "questions": [{"question": "?", "answer": "c", "choices": ["a"]}]}', "not one of"),
        ('{"video": "b", "version": 2}', "newer"),
        ('{"video": "a", "group": "other"}', "two groups"),
        ('{"events": []}', "video is missing"),
        ('{"video": "b"', "not valid JSON"),
        ("7", "expected an object"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = saved(tmp_path, "a.jsonl", f'{{"video": "a", "group": "g"}}\n\n{line}\n{{"video": "c"}}\n')
    with pytest.raises(LabelsError, match=rf"a\.jsonl, line 3: .*{cause}"):
        read_labels(path)


@pytest.mark.parametrize(
    "text",
    [
        'video,label,start,end\na.mp4,"sits, then",1.5,83\na.mp4,falls,90,91\n',
        "\ufeffsep=;\r\nMy labels;;;\r\n\r\nVideo;Label;Start (s);End (s)\r\n"
        "a.mp4;sits, then;1,5;83\r\n;;;\r\na.mp4;falls;90;91\r\n",
        "Start time\tEnd time\tEvent\tFile\tNotes\n"
        "0:01.5\t0:01:23\t sits, then \ta.mp4\n90\t91\tfalls\ta.mp4\tx",
    ],
)
def test_spreadsheets_of_any_habit_read_the_same(tmp_path, text):
    [video] = read_labels(saved(tmp_path, "a.csv", text))
    assert [(e.label, e.start, e.end) for e in video.events] == [("sits, then", 1.5, 83), ("falls", 90, 91)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a.mp4,falls,5,3", "end 3.0 is before start 5.0"),
        ("a.mp4,falls,5", "end is missing"),
        ("a.mp4,falls,soon,6", "not a time"),
        ("a.mp4,falls,1,5,2,5", "more cells"),
        ('a.mp4,falls,"1,234","1,240"', "could be 1.234 or 1234"),
        ("Checked on Monday", "start is missing"),
        (",falls,1,2", "video must name a file"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(LabelsError, match=rf"a\.csv, line 3: .*{cause}"):
        read_labels(saved(tmp_path, "a.csv", f"video,label,start,end\na.mp4,sits,0,1\n{row}\n"))


def test_empty_and_absent_files_are_refused(tmp_path):
    with pytest.raises(LabelsError, match="lists no videos"):
        read_labels(saved(tmp_path, "a.jsonl", "\n"))
    with pytest.raises(LabelsError, match="cannot read"):
        read_labels(tmp_path / "gone.jsonl")


@pytest.mark.parametrize(("on_disk", "found"), [("x/two/a.mp4", [False, True]), ("a.mp4", [False, False])])
def test_a_missing_video_is_not_taken_for_its_namesake(tmp_path, on_disk, found):
    video = tmp_path / "videos" / on_disk
    video.parent.mkdir(parents=True)
    video.touch()
    (path := tmp_path / "a.csv").write_text("video,label,start,end\none/a.mp4,sit,0,1\ntwo/a.mp4,run,0,1\n")
    assert [labelled.video.exists() for labelled in read_labels(path, tmp_path / "videos")] == found


def test_a_stretch_takes_clock_times_too(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"video": "a.mp4", "reviewed": [["0:05", "1:23.5"]]}')
    [span] = read_labels(path)[0].reviewed
    assert (span.start, span.end) == (5, 83.5)
