"""Pairs of clips that hold exactly the same frames in another order, so that only motion tells them apart."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from vqa.results import Event
from vqa.synth.draw import Canvas, Colour

FPS = 16
FRAMES = 6 * FPS
_WIDTH, _HEIGHT, _GROUND, _RADIUS = 320, 240, 204, 20
_COLOURS: dict[str, Colour] = {
    "red": (215, 40, 40),
    "blue": (35, 80, 220),
    "green": (25, 150, 60),
    "purple": (140, 50, 180),
    "orange": (245, 135, 20),
}


@dataclass(frozen=True)
class Thing:
    colour: str
    shape: str

    def __str__(self) -> str:
        return f"the {self.colour} {self.shape}"


Still = dict[Thing, tuple[float, float]]  # Where each thing's centre is.


@dataclass(frozen=True)
class Take:
    """One clip of a pair, and what is true of it."""

    stills: list[Still]
    answer: str
    events: list[Event]


@dataclass(frozen=True)
class Pair:
    """Two takes with opposite answers to one question."""

    question: str
    takes: tuple[Take, Take]


def draw_take(take: Take) -> Iterator[np.ndarray]:
    """Yield uint8 RGB (height, width, 3)."""
    backdrop = Canvas(_WIDTH, _HEIGHT, (150, 146, 138))
    backdrop.gradient(0, _GROUND, (206, 226, 244), (244, 244, 238))
    for still in take.stills:
        canvas = backdrop.copy()
        for thing, (x, y) in still.items():
            if thing.shape == "ball":
                canvas.disc(x, y, _RADIUS, _COLOURS[thing.colour])
            else:
                canvas.box(x - _RADIUS, y - _RADIUS, 2 * _RADIUS, 2 * _RADIUS, _COLOURS[thing.colour])
        yield canvas.pixels()


def _direction(random: Random, variant: int) -> Pair:
    thing, _ = _two_things(random)
    upright = variant % 2 == 1
    ways = ("down", "up") if upright else ("to the right", "to the left")
    x, y = random.uniform(70, 250), random.uniform(60, _GROUND - _RADIUS)
    length = random.randrange(2 * FPS, 4 * FPS, 2)
    rest = (FRAMES - length) // 2  # Centred, so that the timing does not give the direction away.
    shares = [0.0] * rest + np.linspace(0, 1, length).tolist() + [1.0] * rest
    stills = [{thing: (x, 30 + 154 * share) if upright else (35 + 250 * share, y)} for share in shares]
    forth, back = (
        Take(stills[::step], way, [_event(rest, length, f"{thing} moves {way}")])
        for step, way in zip((1, -1), ways, strict=True)
    )
    return Pair(f"Which way does {thing} move?", (forth, back))


def _speed(random: Random, variant: int) -> Pair:
    thing, _ = _two_things(random)
    x, radius, phase = random.uniform(110, 210), random.uniform(55, 75), random.uniform(0, math.tau)
    length, rest = 4 * FPS, random.randint(FPS // 2, 3 * FPS // 2)

    def take(laps: int, pace: str) -> Take:
        # An odd number of laps in 64 frames visits each of the 64 places once.
        places = _amid([laps * frame % length for frame in range(length)], rest)
        angles = [phase + (-1) ** variant * math.tau * place / length for place in places]
        stills = [{thing: (x + radius * math.cos(angle), 102 + radius * math.sin(angle))} for angle in angles]
        return Take(stills, pace, [_event(rest, length, f"{thing} circles {pace}")])

    return Pair(f"Does {thing} circle slowly or quickly?", (take(1, "slowly"), take(5, "quickly")))


def _order(random: Random, variant: int) -> Pair:
    things = _two_things(random)
    places = dict(zip(things, (random.uniform(50, 120), random.uniform(200, 270)), strict=True))
    jump = _jump(random.randint(20, 28))
    starts = random.randint(6, 16), random.randint(52, 62)

    def take(*in_turn: Thing) -> Take:
        turns = list(zip(in_turn, starts, strict=True))
        stills = [
            {thing: _aloft(places[thing], _amid(jump, start)[frame]) for thing, start in turns}
            for frame in range(FRAMES)
        ]
        return Take(
            stills, str(in_turn[0]), [_event(start, len(jump), f"{thing} jumps") for thing, start in turns]
        )

    return Pair("Which one jumps first?", (take(*things), take(*things[::-1])))


def _count(random: Random, variant: int) -> Pair:
    thing, _ = _two_things(random)
    x, airborne, pause = random.uniform(60, 260), 3 * FPS, random.randint(9, 11)
    levels = sorted(_jump(airborne))

    def take(jumps: int) -> Take:
        heights: list[float] = []
        events = []
        for number in range(jumps):
            # The same heights are dealt out among the jumps, on the way up and on the way down.
            jump = levels[2 * number :: 2 * jumps] + levels[2 * number + 1 :: 2 * jumps][::-1]
            events.append(_event(len(heights) + pause, len(jump), f"{thing} jumps"))
            heights += [0.0] * pause + jump
        return Take([{thing: _aloft(x, height)} for height in _amid(heights, 0)], str(jumps), events)

    fewer, more = ((1, 2), (2, 3), (3, 4), (1, 4))[variant % 4]
    return Pair(f"How many times does {thing} jump?", (take(fewer), take(more)))


def _timing(random: Random, variant: int) -> Pair:
    thing, _ = _two_things(random)
    x, jump = random.uniform(60, 260), _jump(random.randint(20, 28))

    def take(start: int, half: str) -> Take:
        stills = [{thing: _aloft(x, height)} for height in _amid(jump, start)]
        return Take(stills, f"in the {half} half", [_event(start, len(jump), f"{thing} jumps")])

    takes = take(random.randint(4, 18), "first"), take(random.randint(50, 64), "second")
    return Pair(f"When in the video does {thing} jump?", takes)


def _two_things(random: Random) -> tuple[Thing, Thing]:
    first, second = map(
        Thing, random.sample(list(_COLOURS), 2), random.sample(["ball", "box"], 2), strict=True
    )
    return first, second


def _jump(length: int) -> list[float]:
    """Return the heights, from 0 to 1, of a jump of `length` frames."""
    return [4 * share * (1 - share) for share in ((frame + 0.5) / length for frame in range(length))]


def _aloft(x: float, height: float) -> tuple[float, float]:
    return x, _GROUND - _RADIUS - 140 * height


def _amid(movement: list[float], start: int) -> list[float]:
    """Fill a clip with rest around a movement that begins at frame `start`."""
    return [0.0] * start + movement + [0.0] * (FRAMES - start - len(movement))


def _event(start: int, length: int, text: str) -> Event:
    return Event(start / FPS, (start + length) / FPS, text)


# Each takes a source of chance and the pair's number within its kind.
PAIR_MAKERS: dict[str, Callable[[Random, int], Pair]] = {
    "direction": _direction,
    "speed": _speed,
    "order": _order,
    "count": _count,
    "timing": _timing,
}
