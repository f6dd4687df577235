"""Small cases, worked out on paper, scored through files of predictions."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vqa.errors import LabelsError
from vqa.eval import evaluate, score_timeline
from vqa.labels import label_timeline
from vqa.results import Event, Timeline

WALKS, FALLS, JUGGLES = "a person walks", "a person falls", "a clown juggles"


def events(*rows, key="label"):
    return [{key: text, "start": start, "end": end} for text, start, end in rows]


def moments(*spans):
    return [{"start": start, "end": end, "score": 0.9 - rank / 10} for rank, (start, end) in enumerate(spans)]


@pytest.fixture
def score(tmp_path):
    def run(labels, predictions):
        for name, rows in (("labels", labels), ("mine", predictions)):
            lines = [json.dumps({"video": "a.mp4", **row}) for row in rows]
            (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
        results = evaluate(
            tmp_path / "labels.jsonl", predictions=tmp_path / "mine.jsonl", output=tmp_path / "o"
        )
        return {row.metric: round(row.figures["mine"].value, 2) for row in results.sets[0].rows}

    return run


def test_a_repeated_label_is_one_query_and_a_missing_prediction_scores_zero(score):
    labels = {"events": events((WALKS, 0, 2), (WALKS, 6, 8), (FALLS, 3, 4))}
    figures = score([labels], [{"query": WALKS, "moments": moments((6, 8))}])
    assert (figures["mIoU"], figures["mAP"], figures["present wrongly refused"]) == (50, 25, 50)


def test_an_iou_of_exactly_the_threshold_counts(score):
    figures = score(
        [{"events": events((WALKS, 0.1, 0.7))}], [{"query": WALKS, "moments": moments((0.4, 0.7))}]
    )
    assert figures["R@1 at IoU 0.5"] == 100


@pytest.mark.parametrize(
    ("known", "rate"), [({}, 2), ({"complete": True}, 8 / 3), ({"reviewed": [[0, 900]]}, 2.4)]
)
def test_false_alarms_count_only_where_the_labels_know(score, known, rate):
    labels = {"duration": 1800, "events": events((WALKS, 0, 2)), "absent": [FALLS, JUGGLES], **known}
    predictions = [
        {"query": WALKS, "moments": moments((0, 2), (50, 52), (1000, 1002))},
        {"query": FALLS, "moments": moments((1, 2), (5, 6))},
        {"query": JUGGLES, "moments": moments((1, 2)), "accepted": []},
    ]
    figures = score([labels], predictions)
    assert (figures["false alarms per hour"], figures["absent rightly refused"]) == (round(rate, 2), 50)


def test_a_moment_outside_the_reviewed_stretches_is_unknown(score):
    labels = {"events": events((WALKS, 0, 2)), "reviewed": [[0, 10]]}
    assert score([labels], [{"query": WALKS, "moments": moments((50, 52), (0, 2))}])["mIoU"] == 100


def test_a_timeline_match_needs_both_time_and_meaning(score):
    labels = {"complete": True, "events": events((WALKS, 0, 4), (FALLS, 4, 6))}
    written = events(("A man is walking.", 1, 4), (JUGGLES, 4, 6), (FALLS, 8, 9), (FALLS, 9, 10), key="text")
    figures = score([labels], [{"events": written}])
    assert [figures[f"{name} at IoU 0.5"] for name in ("precision", "recall", "F1")] == [25, 50, 33.33]
    assert figures["recall at IoU 0.5, times only"] == 100
    assert (figures["onset error (s)"], figures["order agreement"]) == (1, 100)
    assert (figures["invented events"], figures["one repeated label"]) == (25, 50)


def test_the_right_events_in_the_wrong_order(score):
    labels = {"complete": True, "events": events((WALKS, 0, 4), (FALLS, 1, 5))}
    figures = score([labels], [{"events": events((FALLS, 0, 5), (WALKS, 1, 4), key="text")}])
    assert (figures["F1 at IoU 0.7"], figures["order agreement"], figures["SODA"]) == (100, 0, 40)


def test_incomplete_labels_give_no_precision_but_catch_absent_things(score):
    labels = {"events": events((WALKS, 0, 4)), "absent": [FALLS]}
    figures = score([labels], [{"events": events((WALKS, 0, 4), (FALLS, 5, 6), (JUGGLES, 6, 7), key="text")}])
    assert (figures["recall at IoU 0.5"], figures["absent things reported"]) == (100, 100)
    assert not {"precision at IoU 0.5", "F1 at IoU 0.5", "invented events", "SODA"} & figures.keys()


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 9)), min_size=1, max_size=8), st.integers(1, 3))
def test_the_truth_scores_full_marks_and_repeating_it_earns_nothing(spans, copies):
    truth = [Event(start, start + length, WALKS) for start, length in spans]
    figures = score_timeline(Timeline("", truth * copies), label_timeline("a.mp4", Timeline("", truth), True))
    assert figures["recall at IoU 0.7"] == 100
    assert figures["precision at IoU 0.7"] == pytest.approx(100 / copies)
    assert figures["SODA"] == pytest.approx(200 / (1 + copies))


@pytest.mark.parametrize(
    ("reply", "right"),
    [
        ("To the left.", 100),
        ("B", 100),
        ("(B) it does", 100),
        ("It goes to the left", 100),
        ("A", 0),
        ("to the left or to the right", 0),
        ("", 0),
    ],
)
def test_a_choice_is_read_generously_but_hedging_fails(score, reply, right):
    question = {"question": "Which way?", "choices": ["to the right", "to the left"], "answer": "to the left"}
    figures = score([{"questions": [question]}], [{"question": "Which way?", "answer": reply}])
    assert figures["choice accuracy"] == right


@pytest.mark.parametrize(
    ("answer", "reply", "exact", "mentioned"),
    [
        ("4", "Four.", 100, 100),
        ("4", "At 0:02.5 there are four cars.", 0, 100),
        ("4", "2, 3 or 4", 0, 0),
        ("jump", "They are jumping.", 0, 100),
        ("man", "a woman", 0, 0),
        ("no", "Yes, with no doubt.", 0, 0),
    ],
)
def test_open_answers(score, answer, reply, exact, mentioned):
    figures = score(
        [{"questions": [{"question": "Q?", "answer": answer}]}], [{"question": "Q?", "answer": reply}]
    )
    assert (figures["open answer exact"], figures["open answer mentioned"]) == (exact, mentioned)


@pytest.mark.parametrize(("answer", "end", "expected"), [("x", 6, 100), ("x", 7, 0), ("y", 4, 0)])
def test_a_grounded_answer_needs_half_its_evidence_inside_the_truth(score, answer, end, expected):
    question = {"question": "Q?", "choices": ["x", "y"], "answer": "x", "evidence": [[0, 4]]}
    reply = {"question": "Q?", "answer": answer, "evidence": [{"start": 2, "end": end}]}
    assert score([{"questions": [question]}], [reply])["right with correct evidence"] == expected


def test_an_exact_caption_scores_ten_in_cider_and_an_empty_one_zero(score):
    labels = [
        {"captions": ["two dogs chase balls"]},
        {"video": "b.mp4", "captions": ["someone slices red onions"]},
    ]
    figures = score(labels, [{"caption": "Two dogs chase balls."}, {"video": "b.mp4", "caption": ""}])
    assert figures == {"CIDEr": 500, "caption similarity": 50}


def test_points_are_scored_in_frames(score):
    labels = {"fps": 29.97, "events": events(("impact", 2.2355, 2.2355))}
    figures = score([labels], [{"query": "impact", "moments": moments((69 / 29.97, 70 / 29.97))}])
    assert list(figures.values()) == [0, 0, 100, 100]


def test_videos_of_one_name_are_told_apart_by_their_folders(score):
    labels = [{"video": f"{folder}/1.mp4", "events": events((WALKS, 0, 2))} for folder in "ab"]
    reply = {"query": WALKS, "moments": moments((0, 2))}
    assert score(labels, [{"video": "C:\\data\\b\\1.mp4", **reply}])["mIoU"] == 50
    with pytest.raises(LabelsError, match="give more of its path"):
        score(labels, [{"video": "1.mp4", **reply}])


@pytest.mark.parametrize(
    ("prediction", "cause"),
    [
        ({"query": WALKS, "moments": moments((3, 1))}, "line 1: end 1.0 is before start 3.0"),
        ({"query": WALKS}, "line 1: a prediction has exactly one of"),
        ({"video": "other.mp4", "query": WALKS, "moments": []}, "none of its 1 predictions matches"),
    ],
)
def test_bad_predictions_are_refused(score, prediction, cause):
    with pytest.raises(LabelsError, match=cause):
        score([{"events": events((WALKS, 0, 2))}], [prediction])
