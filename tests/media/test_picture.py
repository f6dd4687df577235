import av
import numpy as np
import pytest

from tests.media.samples import encode
from vqa.media import open_footage

BT709, UNSPECIFIED, BT601, BT2020 = 1, 2, 6, 9
PQ, HLG = 16, 18
LUMA = {BT709: (0.2126, 0.0722), BT601: (0.299, 0.114), BT2020: (0.2627, 0.0593)}
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])
ORANGE = np.array([180, 90, 40])


def flat_yuv(rgb, matrix, size=(64, 64), full_range=False, bits=8):
    """One colour, given from 0 to 1, worked out from the standards' formulas."""
    (kr, kb), (red, green, blue) = LUMA[matrix], rgb
    luma = kr * red + (1 - kr - kb) * green + kb * blue
    chroma = np.array([(blue - luma) / (2 - 2 * kb), (red - luma) / (2 - 2 * kr)])
    codes = [255 * luma, *(128 + 255 * chroma)] if full_range else [16 + 219 * luma, *(128 + 224 * chroma)]
    picture = av.VideoFrame(*size, "yuv420p" if bits == 8 else "yuv420p10le")
    kind = np.dtype("u1" if bits == 8 else "<u2")
    for plane, code in zip(picture.planes, codes, strict=True):
        plane.update(np.full(plane.buffer_size // kind.itemsize, round(code * 2 ** (bits - 8)), kind))
    return picture


def colour_of(path):
    return open_footage(path).frame_at(0, (16, 16)).pixels[8, 8].astype(int)


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize(
    ("matrix", "tag", "size"),
    [
        (BT709, BT709, (64, 64)),
        (BT601, BT601, (1280, 720)),
        (BT601, UNSPECIFIED, (640, 480)),
        (BT709, UNSPECIFIED, (1280, 720)),
    ],
)
def test_colours_follow_the_matrix_and_range(tmp_path, matrix, tag, size, full_range):
    picture = flat_yuv(ORANGE / 255, matrix, size, full_range)
    path = encode(tmp_path / "a.mp4", [picture], colorspace=tag, color_range=1 + full_range)
    assert colour_of(path) == pytest.approx(ORANGE, abs=3)


def hdr_colour(folder, light, transfer):
    """Return how linear BT.709 light, with 1 as white paper, is read back from a phone's HDR file."""
    nits = 203 * TO_BT2020 @ light
    if transfer == PQ:
        power = (nits / 10000) ** 0.1593017578
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = nits / 1000 / (np.array([0.2627, 0.678, 0.0593]) @ nits / 1000) ** (0.2 / 1.2)
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    tags = {"colorspace": BT2020, "color_primaries": BT2020, "color_trc": transfer, "pix_fmt": "yuv420p10le"}
    options = {"x265-params": "log-level=none:pools=none:lossless=1"}
    return colour_of(
        encode(folder / "hdr.mov", [flat_yuv(signal, BT2020, bits=10)], "libx265", options, **tags)
    )


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_hdr_looks_like_the_same_scene_in_srgb(tmp_path, transfer):
    orange_light = ((ORANGE / 255 + 0.055) / 1.055) ** 2.4
    assert hdr_colour(tmp_path, orange_light, transfer) == pytest.approx(ORANGE, abs=4)
    paper, lamp = (hdr_colour(tmp_path, np.full(3, level), transfer) for level in (1, 4))
    assert 220 < paper.min() <= paper.max() < lamp.min()


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((0, 1, -1, 0), lambda stored: np.rot90(stored, -1)),
        ((0, -1, 1, 0), np.rot90),
        ((-1, 0, 0, -1), lambda stored: np.rot90(stored, 2)),
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), lambda stored: stored.swapaxes(0, 1)),
        ((0, -1, -1, 0), lambda stored: np.rot90(stored, 2).swapaxes(0, 1)),
    ],
)
def test_the_display_matrix_turns_and_mirrors(tmp_path, matrix, shown):
    stored = np.zeros((32, 64, 3), np.uint8)
    stored[:8, :24] = 255
    footage = open_footage(encode(tmp_path / "a.mp4", [stored], matrix=matrix))
    assert np.array_equal(footage.frame_at(0).pixels > 127, shown(stored) > 127)
    assert footage.frame_at(0, (20, 10)).pixels.shape == (10, 20, 3)


def test_interlaced_video_shows_no_combs(tmp_path):
    woven = np.zeros((64, 64, 3), np.uint8)
    woven[::2, :32] = woven[1::2, 32:] = 255
    path = encode(tmp_path / "a.ts", [woven] * 5, options={"x264-params": "tff=1"})
    pixels = open_footage(path).frame_at(0.1).pixels
    assert pixels[:, :28].min() > 230
    assert pixels[:, 36:].max() < 25


def test_fine_stripes_shrink_to_grey_and_the_corners_stay(tmp_path):
    stripes = np.zeros((360, 640, 3), np.uint8)
    stripes[:, ::2] = 255
    stripes[:20, :30] = stripes[-20:, -30:] = 255
    small = open_footage(encode(tmp_path / "a.mp4", [stripes])).frame_at(0, (50, 50)).pixels
    assert np.abs(small[10:40].astype(int) - 128).max() < 16
    assert min(small[0, 0].min(), small[-1, -1].min()) > 240
