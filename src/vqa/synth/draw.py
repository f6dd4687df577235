"""A canvas with smooth edges, and the things that can be drawn on it. Lengths are in pixels."""

import math
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

Colour = tuple[int, int, int]
Point = tuple[float, float]

# Drawing larger and shrinking smooths edges, and lets things move by less than a pixel.
_OVERSAMPLING = 2
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)
_GLASS = (176, 214, 234)


class Canvas:
    """A picture whose origin is at the top left."""

    def __init__(self, width: int, height: int, colour: Colour = _BLACK) -> None:
        self.width, self.height = width, height
        self._image = Image.new("RGB", (width * _OVERSAMPLING, height * _OVERSAMPLING), colour)

    def copy(self) -> Canvas:
        twin = Canvas(self.width, self.height)
        twin._image.paste(self._image)
        return twin

    def pixels(self) -> np.ndarray:
        """Return uint8 RGB `(height, width, 3)`."""
        return np.array(self._image.reduce(_OVERSAMPLING))

    def polygon(self, points: Iterable[Point], colour: Colour, opacity: float = 1) -> None:
        corners = [(x * _OVERSAMPLING, y * _OVERSAMPLING) for x, y in points]
        ImageDraw.Draw(self._image, "RGBA").polygon(corners, (*colour, round(255 * opacity)))

    def box(self, left: float, top: float, width: float, height: float, colour: Colour) -> None:
        right, bottom = left + width, top + height
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def oval(self, x: float, y: float, radii: Point, colour: Colour, opacity: float = 1) -> None:
        self.polygon(arc(x, y, radii, 0, math.tau), colour, opacity)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.oval(x, y, (radius, radius), colour)

    def gradient(self, top: int, bottom: int, upper: Colour, lower: Colour) -> None:
        """Fill whole rows, shading from one colour down to another."""
        for y in range(top, bottom):
            self.box(0, y, self.width, 1, mix(upper, lower, (y - top) / (bottom - top)))


def mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def arc(x: float, y: float, radii: Point, start: float, end: float) -> list[Point]:
    """Return points along an ellipse, between two angles in radians, clockwise from the right."""
    return [(x + radii[0] * math.cos(a), y + radii[1] * math.sin(a)) for a in np.linspace(start, end, 48)]


# A saloon seen from its side, facing right: one unit long, with y up from the road.
_CAR_BODY = [
    (-0.49, 0.055), (-0.5, 0.1), (-0.495, 0.17), (-0.47, 0.205), (-0.35, 0.217), (-0.27, 0.285),
    (-0.21, 0.315), (-0.12, 0.327), (0.0, 0.326), (0.07, 0.312), (0.13, 0.275), (0.21, 0.213),
    (0.36, 0.195), (0.45, 0.172), (0.49, 0.145), (0.5, 0.1), (0.49, 0.055),
]  # fmt: skip
_CAR_WINDOWS = [
    [(-0.3, 0.218), (-0.245, 0.272), (-0.195, 0.297), (-0.075, 0.306), (-0.075, 0.213)],
    [(-0.055, 0.212), (-0.055, 0.306), (0.0, 0.305), (0.06, 0.293), (0.115, 0.258), (0.17, 0.208)],
]
_WHEEL_RADIUS = 0.082


def draw_car(canvas: Canvas, x: float, ground: float, length: float, colour: Colour, facing: int = 1) -> None:
    """Draw a car centred on `x`, facing right (1) or left (-1). Its wheels turn as `x` changes."""

    def shape(points: Iterable[Point], fill: Colour) -> None:
        canvas.polygon([(x + facing * px * length, ground - py * length) for px, py in points], fill)

    def patch(left: float, bottom: float, right: float, top: float, fill: Colour) -> None:
        shape([(left, bottom), (right, bottom), (right, top), (left, top)], fill)

    shade = mix(colour, _BLACK, 0.35)
    canvas.oval(x, ground, (0.53 * length, 0.025 * length), _BLACK, 0.45)
    shape(_CAR_BODY, colour)
    patch(-0.49, 0.055, 0.49, 0.08, shade)
    patch(-0.45, 0.178, 0.36, 0.185, mix(colour, _WHITE, 0.35))
    for window in _CAR_WINDOWS:
        shape(window, _GLASS)
    for seam in (-0.067, 0.18):
        patch(seam - 0.002, 0.08, seam + 0.002, 0.208, shade)
    for handle in (-0.25, -0.04):
        patch(handle, 0.163, handle + 0.04, 0.173, (225, 225, 228))
    patch(0.125, 0.205, 0.165, 0.23, shade)
    shape([(0.41, 0.172), (0.45, 0.166), (0.488, 0.142), (0.49, 0.128), (0.43, 0.14)], (255, 246, 200))
    patch(-0.496, 0.145, -0.45, 0.172, (255, 150, 50))
    for axle in (-0.3, 0.31):
        shape(arc(axle, 0.078, (0.098, 0.098), -0.2, math.pi + 0.2), (25, 22, 24))
        _draw_wheel(canvas, x + facing * axle * length, ground, _WHEEL_RADIUS * length)


def _draw_wheel(canvas: Canvas, x: float, ground: float, radius: float) -> None:
    y = ground - radius
    canvas.disc(x, y, radius, (32, 32, 35))
    canvas.disc(x, y, 0.64 * radius, (205, 208, 214))
    for spoke in range(5):
        angle = x / radius + spoke * math.tau / 5
        canvas.polygon([(x, y), *arc(x, y, (0.54 * radius,) * 2, angle, angle + 0.6)], (70, 72, 78))
    canvas.disc(x, y, 0.2 * radius, (205, 208, 214))


def draw_ball(canvas: Canvas, x: float, y: float, radius: float, turn: float = 0) -> None:
    """Draw a black and white football, turned clockwise by `turn` radians."""
    ink = (28, 28, 32)

    def at(distance: float, angle: float) -> Point:
        return x + distance * radius * math.cos(angle), y + distance * radius * math.sin(angle)

    canvas.disc(x, y, 1.04 * radius, ink)
    canvas.disc(x, y, radius, (250, 250, 248))
    angles = [turn + corner * math.tau / 5 for corner in range(5)]
    canvas.polygon([at(0.36, angle) for angle in angles], ink)
    for a in angles:
        canvas.polygon([at(0.3, a - 0.07), at(0.7, a - 0.03), at(0.7, a + 0.03), at(0.3, a + 0.07)], ink)
        rim = arc(x, y, (radius, radius), a - 0.26, a + 0.26)
        canvas.polygon([at(0.64, a), at(0.83, a - 0.33), *rim, at(0.83, a + 0.33)], ink)


def draw_tree(canvas: Canvas, x: float, ground: float, height: float) -> None:
    canvas.box(x - 0.045 * height, ground - 0.5 * height, 0.09 * height, 0.5 * height, (104, 74, 48))
    for across, up, radius, light in ((-0.17, 0.55, 0.19, 0), (0.17, 0.56, 0.2, 0.2), (0, 0.76, 0.24, 0.5)):
        leaves = mix((44, 112, 54), (96, 168, 78), light)
        canvas.disc(x + across * height, ground - up * height, radius * height, leaves)


def draw_house(canvas: Canvas, x: float, ground: float, width: float, colour: Colour) -> None:
    left, eaves = x - width / 2, ground - 0.62 * width
    canvas.box(left, eaves, width, ground - eaves, colour)
    roof = [(x - 0.58 * width, eaves), (x, eaves - 0.36 * width), (x + 0.58 * width, eaves)]
    canvas.polygon(roof, (84, 80, 92))
    canvas.box(x - 0.09 * width, ground - 0.36 * width, 0.18 * width, 0.36 * width, (104, 74, 48))
    for across in (0.1, 0.68):
        canvas.box(left + across * width, eaves + 0.14 * width, 0.22 * width, 0.24 * width, _WHITE)
        for pane in (0.015, 0.118):
            canvas.box(
                left + (across + pane) * width, eaves + 0.155 * width, 0.087 * width, 0.21 * width, _GLASS
            )


def draw_cloud(canvas: Canvas, x: float, y: float, width: float) -> None:
    for across, up, half_width in ((0, 0, 0.5), (-0.14, 0.1, 0.24), (0.14, 0.08, 0.2)):
        canvas.oval(x + across * width, y - up * width, (half_width * width, 0.13 * width), _WHITE)


def street(width: int, height: int) -> Canvas:
    """Return an empty street seen from across the road, which fills the bottom third."""
    canvas = Canvas(width, height, (112, 170, 88))
    horizon, kerb = round(0.56 * height), round(0.67 * height)
    canvas.gradient(0, horizon, (104, 168, 230), (206, 230, 246))
    for x, y in ((0.14, 0.13), (0.82, 0.1)):
        draw_cloud(canvas, x * width, y * height, 0.15 * width)
    for x, colour in ((0.22, (236, 222, 190)), (0.76, (208, 216, 226))):
        draw_house(canvas, x * width, 0.59 * height, 0.33 * height, colour)
    for x, tall in ((0.05, 0.3), (0.39, 0.27), (0.93, 0.33)):
        draw_tree(canvas, x * width, 0.6 * height, tall * height)
    canvas.box(0, 0.62 * height, width, 0.05 * height, (196, 194, 188))
    canvas.gradient(kerb, height, (100, 102, 108), (72, 74, 80))
    for dash in range(6):
        canvas.box((dash + 0.25) * width / 6, 0.8 * height, width / 12, 0.013 * height, (240, 240, 232))
    return canvas
