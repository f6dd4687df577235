"""Times as people type and read them."""

import math
import re

from vqa.errors import InputError

_TYPED = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d*)?|\.\d+)", re.ASCII)


def parse_time(text: str) -> float:
    """Return the seconds in `83.5`, `1:23.5` or `0:01:23`."""
    if match := _TYPED.fullmatch(text.strip()):
        fields = [float(field) for field in match.groups() if field]
        seconds = sum(field * 60**place for place, field in enumerate(reversed(fields)))
        if math.isfinite(seconds) and all(field < 60 for field in fields[1:]):
            return seconds
    raise InputError(f"{text!r} is not a time: write it as 83.5, 1:23.5 or 0:01:23")


def split_time(seconds: float, decimals: int) -> tuple[int, int, int, int]:
    """Return hours, minutes, seconds and the `decimals` digits after the point, rounded together."""
    whole, fraction = divmod(round(max(seconds, 0) * 10**decimals), 10**decimals)
    return whole // 3600, whole // 60 % 60, whole % 60, fraction


def format_time(seconds: float, decimals: int = 1) -> str:
    """Write `1:23.5`, or `1:02:03.5` from an hour on."""
    hours, minutes, whole, fraction = split_time(seconds, decimals)
    text = f"{hours}:{minutes:02}:{whole:02}" if hours else f"{minutes}:{whole:02}"
    return f"{text}.{fraction:0{decimals}}" if decimals else text


def format_span(start: float, end: float) -> str:
    """Write `0:03.0 - 0:04.5`."""
    return f"{format_time(start)} - {format_time(end)}"
