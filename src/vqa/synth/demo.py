"""The demo clip: a red car drives along a street, nothing moves, then a ball drops and bounces."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vqa.media.write import write_video
from vqa.results import Event
from vqa.synth.draw import Canvas, draw_ball, draw_car, street

WIDTH, HEIGHT, FPS, DURATION = 640, 360, 24, 12

_DRIVE = Event(1.0, 5.0, "a red car drives from left to right")
_BOUNCE = Event(7.5, 11.0, "a ball falls and bounces")
# What truly happens, to show beside what the model says.
EVENTS = (_DRIVE, _BOUNCE)
QUESTIONS = ("What colour is the car?", "Which way does the car drive?", "When does the ball fall?")
QUERIES = ("a car drives past", "a ball bounces")

_GROUND = 0.92 * HEIGHT
_CAR_LENGTH, _BALL_RADIUS = 290, 38
# The share of its speed that the ball keeps at each bounce, and how often it leaves the ground.
_SPRING, _BOUNCES = 0.7, 5


def draw_demo(path: Path | str) -> Path:
    """Write the clip as an MP4. It is the same every time."""
    write_video(path, _frames(), FPS)
    return Path(path)


def _frames() -> Iterator[np.ndarray]:
    background = street(WIDTH, HEIGHT)
    for number in range(DURATION * FPS):
        time, canvas = number / FPS, background.copy()
        if _DRIVE.start <= time <= _DRIVE.end:
            x = _progress(_DRIVE, time) * (WIDTH + _CAR_LENGTH) - _CAR_LENGTH / 2
            draw_car(canvas, x, _GROUND, _CAR_LENGTH, (214, 28, 34))
        if time >= _BOUNCE.start:
            _draw_bouncing_ball(canvas, _progress(_BOUNCE, time))
        yield canvas.pixels()


def _progress(event: Event, time: float) -> float:
    return min((time - event.start) / event.duration, 1)


def _draw_bouncing_ball(canvas: Canvas, progress: float) -> None:
    lift, x = _lift(progress), 0.54 * WIDTH
    shadow = _BALL_RADIUS * (1 - lift / 2)
    canvas.oval(x, _GROUND, (shadow, shadow / 5), (0, 0, 0), 0.45 * (1 - lift))
    draw_ball(
        canvas, x, _GROUND * (1 - lift) - _BALL_RADIUS, _BALL_RADIUS, math.pi * progress * (2 - progress)
    )


def _lift(progress: float) -> float:
    """Return the ball's height, from 1 as it is dropped to 0 at rest. The drop takes one unit of time."""
    speeds = [_SPRING**bounce for bounce in range(_BOUNCES + 1)]
    clock = progress * (2 * sum(speeds) - 1) + 1  # the drop is the second half of a first arc
    for speed in speeds:
        if clock < 2 * speed:
            return clock * (2 * speed - clock)
        clock -= 2 * speed
    return 0.0
