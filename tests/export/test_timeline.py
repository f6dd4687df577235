import csv
import html
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from vqa import export
from vqa.errors import InputError
from vqa.results import Answer, Event, Moment, Span, Timeline, VideoInfo

TIMELINE = Timeline("Two things.", [Event(1.2344, 5, "a café opens"), Event(3599.9996, 3661.5, "it shuts")])
MARKUP = [
    "<b>",
    "&amp;",
    "\n\n",
    "-->",
    "|",
    "*",
    "_",
    "`",
    "[a](b)",
    "# ",
    "1. ",
    "- ",
    "\\",
    "{\\an8}",
    "=",
    ";",
    " ",
]
TEXTS = st.lists(st.sampled_from([*MARKUP, '"', "@", "word"])).map(lambda parts: "".join(parts) + "end")


def rendered(text, format):
    return export.render_timeline(Timeline(text, [Event(1, 2, text)]), format)


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", "Two things.\n\n0:01.2 - 0:05.0  a café opens\n1:00:00.0 - 1:01:01.5  it shuts\n"),
        ("csv", "start,end,text\r\n1.234,5.000,a café opens\r\n3600.000,3661.500,it shuts\r\n"),
        (
            "srt",
            "1\n00:00:01,234 --> 00:00:05,000\na café opens\n\n"
            "2\n01:00:00,000 --> 01:01:01,500\nit shuts\n\n",
        ),
        (
            "vtt",
            "WEBVTT\n\n00:00:01.234 --> 00:00:05.000\na café opens\n\n"
            "01:00:00.000 --> 01:01:01.500\nit shuts\n",
        ),
        ("chapters", "0:00 Start\n0:01 a café opens\n59:59 it shuts\n"),
    ],
)
def test_formats(format, expected):
    assert export.render_timeline(TIMELINE, format) == expected


def test_events_in_one_second_share_a_chapter():
    timeline = Timeline("", [Event(0.2, 0.5, "one"), Event(0.6, 2, "two")])
    assert export.render_timeline(timeline, "chapters") == "0:00 one / two\n"


@pytest.mark.parametrize("format", export.FORMATS)
def test_the_extension_chooses_the_format_and_only_csv_has_a_bom(tmp_path, format):
    path = tmp_path / f"new/A{export.SUFFIXES[format].upper()}"
    for timeline in (TIMELINE, Timeline("", [])):
        export.save_timeline(timeline, path)
        assert path.read_bytes().decode() == "\ufeff" * (format == "csv") + export.render_timeline(
            timeline, format
        )


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"\.srt"):
        export.save_timeline(TIMELINE, tmp_path / "a.docx")
    with pytest.raises(InputError, match="chapters"):
        export.render_timeline(TIMELINE, "docx")


@given(TEXTS)
def test_markdown_shows_text_as_it_is(text):
    page = MarkdownIt().enable("table").render(rendered(text, "md"))
    shown = re.findall(r"<(?:p|td)>([^<]*)</", page)
    assert [html.unescape(shown[place]) for place in (0, -1)] == [" ".join(text.split())] * 2


@given(TEXTS)
def test_subtitles_hold_one_cue_with_no_tags(text):
    _, _, _, cue = rendered(text, "vtt").splitlines()
    assert html.unescape(cue) == " ".join(text.split())
    assert not set("<>") & set(cue)
    _, _, cue, _ = rendered(text, "srt").splitlines()
    assert not set("<>{}\\") & set(cue)


@given(TEXTS, st.sampled_from(",;"))
def test_no_cell_is_a_formula(text, separator):
    rows = list(csv.reader(io.StringIO(rendered(text, "csv")), delimiter=separator))
    assert len(rows) == 2
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in rows[1])


def test_text_cannot_steer_a_terminal():
    assert "\x1b" not in rendered("\x1b[2J", "text")


def test_json_shapes():
    assert json.loads(export.render_timeline(TIMELINE, "json"))["events"][0] == {
        "start": 1.234,
        "end": 5,
        "text": "a café opens",
    }
    assert export.answer_json(Answer("Why?", "So.", [Span(0.12345, 1)])) == {
        "question": "Why?",
        "answer": "So.",
        "evidence": [{"start": 0.123, "end": 1}],
    }
    assert export.moments_json("a fall", [Moment(1, 2, 0.5)]) == {
        "query": "a fall",
        "moments": [{"start": 1, "end": 2, "score": 0.5}],
    }
    assert export.caption_json("A cat.") == {"caption": "A cat."}
    assert export.info_json(VideoInfo(5.0213, 4, 3, 25)) == {
        "duration": 5.021,
        "width": 4,
        "height": 3,
        "fps": 25,
    }
