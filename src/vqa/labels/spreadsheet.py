"""Read a table as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from vqa.errors import LabelsError
from vqa.labels.benchmarks import NEXTQA_COLUMNS, nextqa_rows
from vqa.labels.rows import Row, blaming, read_text

_COLUMNS = ("video", "label", "start", "end")
_SYNONYMS = {
    **dict.fromkeys(("file", "filename", "file_name", "clip", "video_name", "video_file"), "video"),
    **dict.fromkeys(("event", "text", "query", "action"), "label"),
    **dict.fromkeys(("start_time", "begin", "onset"), "start"),
    **dict.fromkeys(("end_time", "stop", "offset"), "end"),
}
_SECONDS_UNIT = re.compile(r"[\s_]+[(\[]?(s|secs?|seconds)[)\]]?$")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def table_rows(path: Path) -> Iterator[Row]:
    """Yield our records from a table of events, or from NExT-QA's table of questions."""
    header, table = _read_table(path)
    if NEXTQA_COLUMNS.issubset(header):
        yield from nextqa_rows(path, table)
        return
    times = [row[column] for _, row in table for column in ("start", "end")]
    unambiguous = [time for time in times if not _MAYBE_THOUSANDS.fullmatch(time)]
    decimal_comma = any(re.search(r",\d+$", time) for time in unambiguous)
    for place, row in table:
        record = {"video": row["video"], "group": row.get("group") or None}
        record["complete"] = row.get("complete") or None
        with blaming(path, place):
            # Only a complete video may go without an event: nothing happens in it.
            if row["label"] or row["start"] or row["end"] or not record["complete"]:
                start, end = (_time(row[column], decimal_comma) for column in ("start", "end"))
                record["events"] = [{"label": row["label"], "start": start, "end": end}]
        yield place, record


def _time(cell: str, decimal_comma: bool) -> str | None:
    """Return the cell with a decimal point, and without thousands marks."""
    if _MAYBE_THOUSANDS.fullmatch(cell) and ("," in cell) != decimal_comma:
        small, large = cell.replace(",", "."), re.sub("[.,]", "", cell)
        raise ValueError(f"{cell} could be {small} or {large} seconds; write all times with a decimal point")
    if re.fullmatch(r"\d{1,3}([.,])\d{3}(?!\1)[.,]\d+", cell):
        cell = re.sub("[.,]", "", cell, count=1)
    return cell.replace(",", ".") or None


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", _SECONDS_UNIT.sub("", cell.lower()))


def _header(cells: list[str]) -> list[str] | None:
    """Return the columns' names if this row is the header."""
    names = [_column_name(cell) for cell in cells]
    if NEXTQA_COLUMNS.issubset(names):
        return names
    names = [name if _SYNONYMS.get(name) in names else _SYNONYMS.get(name, name) for name in names]
    return names if set(_COLUMNS).issubset(names) else None


def _lines(path: Path, text: str, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    began = 1
    try:
        for cells in reader:
            if any(cells := [" ".join(cell.split()) for cell in cells]):
                yield f"line {began}", cells
            began = reader.line_num + 1
    except csv.Error as error:
        raise LabelsError(f"{path}, line {began}: {error}") from error


def _read_table(path: Path) -> tuple[list[str], list[Row]]:
    """The delimiter is the one under which some row is a header. Titles above it are passed over."""
    text = read_text(path)
    for delimiter in ",;\t|":
        lines = _lines(path, text, delimiter)
        for place, cells in lines:
            if header := _header(cells):
                if twice := [name for name in _COLUMNS if header.count(name) > 1]:
                    raise LabelsError(f"{path}, {place}: two columns could be {twice[0]!r}")
                body = [(at, _named(path, at, header, row)) for at, row in lines if row != cells]
                return header, body
    raise LabelsError(f"{path}, line 1: no header row names the columns {', '.join(_COLUMNS)}")


def _named(path: Path, place: str, header: list[str], cells: list[str]) -> dict[str, str]:
    named = max(index for index, name in enumerate(header) if name) + 1
    if any(cells[named:]):
        raise LabelsError(f"{path}, {place}: more cells than the header has columns; is a comma unquoted?")
    return dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
