"""When a video was recorded, by its metadata or its name."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path

from vqa.errors import InputError
from vqa.media.container import open_video

METADATA, FILE_NAME = "metadata", "file name"

# Best first: Apple's tag outlives trimming and export, which restamp the others.
_TAGS = ("com.apple.quicktime.creationdate", "date_recorded", "creation_time", "date")
_EARLIEST_YEAR = 1981  # A clock that was never set reads 1904, 1970 or 1980.
_FIELDS = {
    **dict.fromkeys("ymdHIMS", r"\d\d"),
    "Y": r"\d{4}",
    "j": r"\d{3}",
    "f": r"\d{1,6}",
    "b": "[A-Za-z]{3}",
    "p": "[AaPp][Mm]",
    "z": r"(?:Z|[+-]\d\d:?\d\d)",
}


@dataclass(frozen=True)
class Recorded:
    """A time on the clock, with its time zone, and whether "metadata" or the "file name" gave it."""

    time: datetime
    source: str

    def after(self, seconds: float) -> Recorded:
        return Recorded(self.time + timedelta(seconds=seconds), self.source)

    def __str__(self) -> str:
        return f"{self.time:%Y-%m-%d %H:%M:%S %z}"


class NamePattern:
    """A `strptime` pattern, such as `%Y%m%d_%H%M%S`, that may stand anywhere in a file's path."""

    def __init__(self, pattern: str) -> None:
        pieces = re.split("%(.)", pattern)
        fields = pieces[1::2]
        if unknown := set(fields) - _FIELDS.keys():
            known = " ".join(f"%{field}" for field in _FIELDS)
            raise InputError(f"the name pattern {pattern!r} has %{min(unknown)}; choose from {known}")
        named = set(fields)
        dated = named & set("Yy") and ("j" in named or ("d" in named and named & set("mb")))
        if not dated or not named & set("HI") or len(named) < len(fields):
            raise InputError(
                f"the name pattern {pattern!r} must give the date and the hour once, as %Y%m%d_%H%M%S does"
            )
        self._format = " ".join(f"%{field}" for field in fields)
        parts = (
            f"({_FIELDS[piece]})" if place % 2 else re.escape(piece) for place, piece in enumerate(pieces)
        )
        self._regex = re.compile(rf"(?<!\d){''.join(parts)}")

    def read(self, path: Path) -> Recorded | None:
        """A name may hold a start and an end, so the first counts: the file's own before a folder's."""
        for text in (path.name, path.as_posix()):
            for match in self._regex.finditer(text):
                with suppress(ValueError, OverflowError, OSError):
                    return Recorded(
                        _zoned(datetime.strptime(" ".join(match.groups()), self._format)), FILE_NAME
                    )
        return None


def from_metadata(path: Path) -> Recorded | None:
    with open_video(path.absolute()) as (container, stream):
        tags = {name.lower(): value for name, value in (stream.metadata | container.metadata).items()}
    # FFmpeg joins a tag that a file holds twice.
    for text in (tags.get(name, "").partition(";")[0].strip() for name in _TAGS):
        with suppress(ValueError, OverflowError, OSError):
            stamp = datetime.fromisoformat(text)
            if ":" in text and _EARLIEST_YEAR <= stamp.year < datetime.max.year:
                # FFmpeg gives UTC whatever the camera's zone, so the reader's own is the better guess.
                return Recorded(stamp.astimezone() if text.endswith("Z") else _zoned(stamp), METADATA)
    return None


@dataclass(frozen=True)
class Period:
    """The stretch of clock time between `since` and `until`, either of which may be open."""

    since: datetime | None = None
    until: datetime | None = None

    @classmethod
    def typed(cls, since: str | date | None, until: str | date | None) -> Period:
        """A day by itself is included whole."""
        first, last = _instant(since, timedelta()), _instant(until, timedelta(days=1))
        if first and last and last <= first:
            raise InputError(f"until {until} is not after since {since}")
        return cls(first, last)

    def __bool__(self) -> bool:
        return bool(self.since or self.until)

    def within(self, recorded: Recorded) -> tuple[float, float]:
        """Return the period in seconds of a video that starts at `recorded`."""
        return (
            (self.since - recorded.time).total_seconds() if self.since else float("-inf"),
            (self.until - recorded.time).total_seconds() if self.until else float("inf"),
        )


def _instant(given: str | date | None, into_day: timedelta) -> datetime | None:
    if given is None:
        return None
    text = str(given).strip()
    try:
        if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
            return _zoned(datetime.combine(date.fromisoformat(text), time()) + into_day)
        return _zoned(datetime.fromisoformat(text))
    except ValueError, OverflowError, OSError:
        raise InputError(
            f'{text!r} is not a clock time: write it as 2025-03-01 or "2025-03-01 18:30"'
        ) from None


def _zoned(stamp: datetime) -> datetime:
    return stamp if stamp.tzinfo else stamp.astimezone()
