"""Turn a file into rows, and a failure in one row into a message that says where it is."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vqa.errors import LabelsError

Row = tuple[str, Any]
"""Where in its file a record is, such as "line 7", and the record."""


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise LabelsError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise LabelsError(f"{path} is not UTF-8 text; save it as UTF-8") from error


@contextmanager
def blaming(path: Path, place: str) -> Iterator[None]:
    """Report a malformed record by its file and place."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] in ("missing", "string_too_short"):
            cause = "is missing"
        elif where:
            where += ":"
        raise LabelsError(f"{path}, {place}: {f'{where} {cause}'.lstrip('. ')}") from error
    except KeyError as error:
        raise LabelsError(f"{path}, {place}: {error.args[0]} is missing") from error
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise LabelsError(f"{path}, {place}: {error}") from error


def json_rows(path: Path) -> list[Row]:
    """Return each JSON value in the file: one a line, or spread over several."""
    text = read_text(path)
    decoder = json.JSONDecoder()
    rows = []
    at, line = 0, 1
    while at < len(text):
        end = at + 1
        if not text[at].isspace():
            try:
                value, end = decoder.raw_decode(text, at)
            except json.JSONDecodeError as error:
                # A line cut short is only noticed at the start of the next.
                blamed = line if error.colno == 1 and error.lineno == line + 1 else error.lineno
                raise LabelsError(f"{path}, line {blamed}: not valid JSON: {error.msg}") from error
            except RecursionError as error:
                raise LabelsError(f"{path}, line {line}: the JSON is nested too deeply") from error
            rows.append((f"line {line}", value))
        line += text.count("\n", at, end)
        at = end
    if len(rows) == 1 and isinstance(rows[0][1], list):
        return [(f"entry {number}", value) for number, value in enumerate(rows[0][1], start=1)]
    return rows
