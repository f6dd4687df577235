"""Turn a decoded picture into upright sRGB pixels of a wanted size."""

from dataclasses import dataclass

import av
import av.filter
import numpy as np
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, Interpolation, VideoReformatter

from vqa.media.footage import Size
from vqa.media.hdr import tone_map

# Averaging over each new pixel's area keeps fine patterns from turning into false motion.
_SCALING = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
_UNSPECIFIED_MATRIX = 2
HDR_TRANSFERS = (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)


@dataclass(frozen=True)
class Orientation:
    """What makes a stored picture upright: first transpose, then flip."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, picture: av.VideoFrame) -> Orientation:
        """Read the display matrix, to the nearest quarter turn."""
        matrix = picture.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        if abs(b) + abs(c) > abs(a) + abs(d):
            return cls(True, c < 0, b < 0)
        return cls(False, a < 0, d < 0)

    @property
    def mirrors(self) -> bool:
        return self.transpose ^ self.flip_x ^ self.flip_y

    def turn_size(self, size: Size) -> Size:
        return (size[1], size[0]) if self.transpose else size

    def turn(self, pixels: np.ndarray) -> np.ndarray:
        if self.transpose:
            pixels = pixels.swapaxes(0, 1)
        return pixels[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1]


class Converter:
    """Converts pictures to one size. It serves one thread."""

    def __init__(self, size: Size, orientation: Orientation) -> None:
        self._width, self._height = orientation.turn_size(size)
        self._orientation = orientation
        self._reformatter = VideoReformatter()

    def pixels(self, picture: av.VideoFrame) -> np.ndarray:
        """Return a new uint8 `(height, width, 3)` array."""
        hdr = picture.color_trc in HDR_TRANSFERS
        rgb = self._reformatter.reformat(
            _top_field(picture) if picture.interlaced_frame else picture,
            self._width,
            self._height,
            "rgb48le" if hdr else "rgb24",
            src_colorspace=_assumed_matrix(picture),
            src_color_range=picture.color_range,
            interpolation=_SCALING,
        ).to_ndarray()
        if hdr:
            hlg = picture.color_trc == ColorTrc.ARIB_STD_B67
            rgb = tone_map(rgb, hlg, wide_gamut=picture.color_primaries != ColorPrimaries.BT709)
        return self._orientation.turn(rgb).copy()


def _assumed_matrix(picture: av.VideoFrame) -> Colorspace | None:
    """Choose as players do when a picture does not name its colour matrix."""
    if picture.colorspace != _UNSPECIFIED_MATRIX or picture.format.is_rgb:
        return None
    if picture.color_trc in HDR_TRANSFERS:
        return Colorspace.BT2020
    long_side, short_side = max(picture.width, picture.height), min(picture.width, picture.height)
    return Colorspace.ITU709 if long_side >= 1280 or short_side > 576 else Colorspace.ITU601


def _top_field(picture: av.VideoFrame) -> av.VideoFrame:
    """Keep every other line: the two fields show different instants, and comb wherever things move."""
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add(
        "buffer",
        video_size=f"{picture.width}x{picture.height}",
        pix_fmt=picture.format.name,
        time_base="1",
        colorspace=str(picture.colorspace),
        range=str(picture.color_range),
    )
    graph.link_nodes(source, graph.add("field", "top"), graph.add("buffersink")).configure()
    graph.vpush(picture)
    return graph.vpull()
