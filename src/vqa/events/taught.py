"""What was taught, and the file that holds it: safetensors, with a JSON header."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import safetensors
import safetensors.numpy
from pydantic import BaseModel, Field, ValidationError

from vqa.errors import ModelError
from vqa.events.layout import MEASURES, OFFSETS, WIDTH
from vqa.runtime.files import write_atomically

FOUND = 0.5  # The least score that is reported by default.
WELL_LEARNED = 0.8
LONGEST_GAP = 10.0  # Seconds between two events of a pattern. Further apart, each is spotted by itself.
_HEADER = "motion-vqa events"

Seconds = Annotated[float, Field(ge=0)]


class _Record(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    pass


class Learned(_Record, frozen=True):
    """How one event fared when its examples were held out in turn."""

    label: str
    kind: Literal["point", "span"]
    examples: int = Field(gt=0)
    right: int | None  # None if there was nothing to hold out.
    false: int | None  # Finds where the labels say that it does not happen.

    @property
    def accuracy(self) -> float | None:
        return None if self.right is None else self.right / self.examples

    @property
    def needs_more(self) -> bool:
        return (self.right or 0) < WELL_LEARNED * max(self.examples, (self.right or 0) + (self.false or 0))


class Pattern(_Record, frozen=True):
    """Brief events that keep an order, or one that comes by itself."""

    labels: tuple[str, ...] = Field(min_length=1)
    lengths: tuple[Seconds, ...]  # 0 for a point.
    gaps: tuple[Annotated[float, Field(gt=0, le=LONGEST_GAP)], ...]  # Usual seconds to the next event.
    spreads: tuple[Annotated[float, Field(gt=0, le=1)], ...]  # Of each gap's logarithm.
    spacing: Seconds  # Two occurrences are at least this far apart.
    bar: float = Field(default=0.2, gt=0)  # The response that scores FOUND.
    anywhere: bool = False  # Whether it may happen in another part of the picture than it was shown in.
    mirrored: bool = False  # Whether its mirror image counts.


class Activity(_Record, frozen=True):
    """An event that lasts."""

    label: str
    longest: Seconds
    repeats: bool  # Whether one follows another with no pause.
    still: bool  # Whether it goes on while nothing moves.


class Settings(_Record, frozen=True):
    format_version: Literal[1] = 1
    encoder: str  # With its sampling: vectors of another mean nothing.
    rate: float = Field(gt=0, le=100)  # Steps a second of the flow.
    patterns: tuple[Pattern, ...]
    exclusive: bool  # Whether events of different patterns never coincide.
    activities: tuple[Activity, ...]
    window: float = Field(ge=1)  # Seconds in which an activity is judged.
    report: tuple[Learned, ...]


@dataclass(frozen=True, eq=False)
class Taught:
    """Taught events. `report` says how well each was learned."""

    settings: Settings
    arrays: dict[str, np.ndarray]

    @property
    def report(self) -> list[Learned]:
        return list(self.settings.report)

    @property
    def labels(self) -> list[str]:
        return [learned.label for learned in self.settings.report]

    @property
    def orders(self) -> list[list[str]]:
        """The runs of events that were found to keep their order."""
        return [list(pattern.labels) for pattern in self.settings.patterns if pattern.gaps]

    def to_bytes(self) -> bytes:
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        return safetensors.numpy.save(arrays, {_HEADER: self.settings.model_dump_json()})

    def save(self, path: str | PathLike[str]) -> None:
        write_atomically(Path(path), self.to_bytes())


Events = Taught | str | PathLike[str]


def load_events(events: Events) -> Taught:
    """Read a file that `teach` wrote."""
    if isinstance(events, Taught):
        return events
    if not isinstance(events, str | PathLike) or not Path(events).is_file():
        raise ModelError(f"there is no events file {events}; `vqa teach` writes one")
    foreign = f"{events} is damaged, or is not a file from `vqa teach`"
    try:
        with safetensors.safe_open(events, "numpy") as file:
            settings = Settings.model_validate_json((file.metadata() or {})[_HEADER])
            taught = Taught(settings, {name: file.get_tensor(name) for name in file.offset_keys()})
    except ValidationError as error:
        newer = any(problem["loc"] == ("format_version",) for problem in error.errors())
        raise ModelError(f"{events} needs a newer motion-vqa" if newer else foreign) from error
    except (OSError, KeyError, TypeError, safetensors.SafetensorError) as error:
        raise ModelError(foreign) from error
    if not _is_whole(taught):
        raise ModelError(foreign)
    return taught


def _is_whole(taught: Taught) -> bool:
    patterns, activities = taught.settings.patterns, taught.settings.activities
    shapes = {name: array.shape for name, array in taught.arrays.items()}
    looks = [shapes.get(f"pattern {number}", ()) for number in range(len(patterns))]
    looks += [shapes.get(f"activity {number}", ()) for number in range(len(activities))]
    if not looks or not all(len(shape) == 2 and shape[0] and shape[1] == looks[0][-1] for shape in looks):
        return False
    needed: dict[str, tuple[int, ...]] = {}
    if patterns:
        brief = sum(len(pattern.labels) for pattern in patterns)
        needed |= {"timing mean": (2, WIDTH), "timing weights": (2, len(OFFSETS) * WIDTH, brief)}
    if activities:
        needed["activity weights"] = (looks[0][1] + MEASURES + 1, len(activities) + 1)
    return (
        needed.items() <= shapes.items()
        and all(np.isfinite(array).all() for array in taught.arrays.values())
        and all(len(p.labels) == len(p.lengths) == len(p.gaps) + 1 == len(p.spreads) + 1 for p in patterns)
    )
