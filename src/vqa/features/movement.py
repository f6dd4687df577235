"""What the track says about one window, as numbers and in words."""

import math
from dataclasses import dataclass

import numpy as np

from vqa.encoders.protocol import Floats
from vqa.features.track import Column

HEADINGS = {
    "left": "to the left",
    "right": "to the right",
    "up": "up the picture",
    "down": "down the picture",
}
DIRECTIONS = tuple(HEADINGS)

STILL_SHARE = 0.002  # Of the picture: a 6 px square at 128 px, the smallest thing that flow can follow.
LEAST_TRAVEL = 0.08  # Picture widths: swaying and limb movement net less than this.
CROSSING = 0.25  # Picture widths: far enough to be worth a caption's mention.
FAST, SLOW = 0.45, 0.1  # Picture widths a second: a run, and half a walk, in a full-figure shot.


@dataclass(frozen=True)
class Movement:
    changed: float  # mean share of the picture that changes in a step
    speed: float  # picture widths a second, whichever way
    sweep: tuple[float, ...]  # picture widths or heights covered towards each of DIRECTIONS
    camera: tuple[float, float]  # how far it turns to the right, and tilts down
    seconds: float = 2.0

    @classmethod
    def of(cls, steps: Floats, seconds: float) -> Movement:
        """Sum up (steps, columns) of the track."""
        steps = steps[steps[:, Column.CUT] == 0]
        if not len(steps):
            return STILL
        # Steps count by how much moves: stray pixels give wild flow, and a full hand outweighs an empty one.
        weights = steps[:, Column.CHANGED] / max(float(steps[:, Column.CHANGED].mean()), 5 * STILL_SHARE)
        mean = (steps * weights[:, None]).mean(axis=0).tolist()
        left, right, up, down = mean[Column.LEFT : Column.DOWN + 1]
        return cls(
            changed=float(steps[:, Column.CHANGED].mean()),
            speed=float(np.hypot(left + right, up + down)),
            sweep=tuple(speed * seconds for speed in (left, right, up, down)),
            camera=(mean[Column.CAMERA_X] * seconds, mean[Column.CAMERA_Y] * seconds),
            seconds=seconds,
        )

    @property
    def still(self) -> bool:
        return self.changed < STILL_SHARE

    @property
    def heading(self) -> tuple[float, float]:
        """Where the subject goes, as the viewer sees it. A camera that follows it counts too."""
        left, right, up, down = self.sweep
        return right - left + self.camera[0] / 2, down - up + self.camera[1] / 2

    @property
    def direction(self) -> str | None:
        return _direction(*self.heading)

    @property
    def crosses(self) -> bool:
        return math.hypot(*self.heading) > CROSSING

    @property
    def two_way(self) -> bool:
        """Whether things pass each other, or one goes and comes back. No one direction is then true."""
        left, right, up, down = self.sweep
        return max(min(left, right), min(up, down)) > CROSSING

    @property
    def camera_direction(self) -> str | None:
        return _direction(*self.camera)

    @property
    def pace(self) -> str | None:
        return "fast" if self.speed > FAST else "slowly" if self.speed < SLOW else None

    def measures(self) -> Floats:
        """Return what an encoder cannot know from frames without times, each between about -2 and 2."""
        left, right, up, down = self.sweep
        x, y = self.heading
        # A subject's size goes as the root of the area that it changes.
        sizes_a_second = abs(x) / self.seconds / math.sqrt(self.changed + 0.01)
        logs = np.log(
            [self.seconds / 2, self.changed * 10 + 0.02, self.speed * 4 + 0.1, sizes_a_second + 0.2]
        )
        reaches = [abs(x), y, abs(y), min(left, right), min(up, down), math.hypot(*self.camera)]
        # Speed tells a run from a walk only in someone who goes across the picture.
        gait = math.tanh(4 * max(left, right)) * math.tanh(4 * math.log((self.speed + 0.01) / FAST))
        return np.concatenate([logs, 2 * np.tanh(4 * np.array(reaches)), [2 * gait]], dtype=np.float32)

    def words(self) -> str:
        if self.still:
            return "still"
        where = self.direction and (self.direction if self.crosses else f"slightly {self.direction}")
        subject = " ".join(filter(None, ["moving", where or "in place", self.pace]))
        return subject + (f", camera {self.camera_direction}" if self.camera_direction else "")


STILL = Movement(0.0, 0.0, (0.0,) * 4, (0.0, 0.0))


def heading_clause(direction: str) -> str:
    """Return how a caption ends when its subject crosses the picture."""
    return f", moving {HEADINGS[direction]}."


def _direction(x: float, y: float) -> str | None:
    if max(abs(x), abs(y)) < LEAST_TRAVEL:
        return None
    return DIRECTIONS[int(x > 0)] if abs(x) > abs(y) else DIRECTIONS[2 + int(y > 0)]
