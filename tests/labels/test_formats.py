import json
import shutil

import pytest

from vqa.errors import LabelsError
from vqa.labels import read_labels
from vqa.results import Span


@pytest.fixture
def formats(shared):
    return shared / "conformance" / "formats"


def test_every_sample_has_its_published_number_of_questions(formats):
    expected = json.loads((formats / "expected.json").read_text())["questions_per_file"]
    counted = {}
    for name in expected.keys() - {"nextgqa/gsub_val.json"}:
        videos = read_labels(formats / name)
        counted[name] = sum(len(video.questions) + len({e.id for e in video.events}) for video in videos)
    grounded = [
        q for video in read_labels(formats / "nextgqa/val.csv") for q in video.questions if q.evidence
    ]
    assert counted | {"nextgqa/gsub_val.json": len(grounded)} == expected


def test_nextgqa_takes_its_evidence_from_the_file_beside_it(formats):
    question = read_labels(formats / "nextgqa/val.csv")[0].questions[0]
    assert (question.answer, question.evidence) == ("bending down to look at ground", [Span(2.8, 7.6)])
    with pytest.raises(LabelsError, match=r"name val\.csv"):
        read_labels(formats / "nextgqa/gsub_val.json")


def test_nextgqa_says_when_its_evidence_is_missing(formats, tmp_path):
    with pytest.warns(match="gsub_val.json"):
        assert read_labels(shutil.copy(formats / "nextgqa/val.csv", tmp_path))[0].questions


def test_choices_are_taken_out_of_a_tempcompass_question(formats):
    question = read_labels(formats / "tempcompass/multi-choice.json")[0].questions[1]
    assert question.question == "What is the direction of the man?"
    assert (question.answer, question.type) == ("moving from left to right", "direction")
    assert len(question.choices) == 3


def test_mvbench_keeps_the_stretch_and_the_task(formats):
    question = read_labels(formats / "mvbench/action_sequence.json")[0].questions[0]
    assert (question.start, question.end, question.type) == (1.5, 19.0, "action_sequence")


def test_timelens_queries_are_tidied_as_its_authors_do(formats):
    video = read_labels(formats / "timelens/charades-timelens.json")[0]
    assert video.events[1].label == "A person wipes the window sill"


def test_videos_are_found_by_id_in_nested_folders(tmp_path):
    labels = tmp_path / "charades.txt"
    labels.write_text("A_1.0 1 2##a person sits.\nv_B 0 3.5##a door opens.\nC 0 1##gone.\n")
    found = [tmp_path / "clips/x/A_1.0.mp4", tmp_path / "clips/B.MKV"]
    for path in found:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    videos = read_labels(labels, tmp_path / "clips")
    assert [video.video for video in videos[:2]] == [path.resolve() for path in found]
    assert not videos[2].video.exists()

    (tmp_path / "clips/A_1.0.avi").touch()
    with pytest.raises(LabelsError, match=r"line 1: A_1\.0 could be"):
        read_labels(labels, tmp_path / "clips")
