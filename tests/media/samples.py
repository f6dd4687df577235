"""Make small videos whose frames show their own number."""

from fractions import Fraction

import av
import numpy as np

BITS = 12
FPS = 25
X264 = {"x264-params": "keyint=20:bframes=3:b-adapt=0:scenecut=0", "preset": "veryfast"}


def numbered(number, size=(96, 64)):
    """A barcode of `number` above noise, which keeps packets from being tiny and alike."""
    width, height = size
    pixels = np.empty((height, width, 3), np.uint8)
    pixels[:] = (255 * (number >> np.arange(width) * BITS // width & 1))[:, None]
    pixels[-16:, :32] = np.random.default_rng(number).integers(0, 256, (16, 32, 1))
    return pixels


def number_in(pixels):
    height, width, _ = pixels.shape
    bars = pixels[height // 4, ((np.arange(BITS) + 0.5) * width / BITS).astype(int), 1] > 127
    return int(bars @ (1 << np.arange(BITS)))


def encode(
    path,
    pictures,
    codec="libx264",
    options=X264,
    *,
    beep=None,
    sound="aac",
    matrix=None,
    mux=None,
    still=(),
    **settings,
):
    """Write arrays or VideoFrames. With `beep`, add sound that is silent but for 0.2 s from that time.

    The pictures whose numbers are in `still` are left out, as a screen recorder does.
    """
    pictures = [av.VideoFrame.from_ndarray(p) if isinstance(p, np.ndarray) else p for p in pictures]
    with av.open(str(path), "w", container_options=mux or {}) as container:
        video = container.add_stream(codec, rate=FPS, options=options)
        size = {"width": pictures[0].width, "height": pictures[0].height}
        for name, value in ({"pix_fmt": "yuv420p", "thread_count": 1} | size | settings).items():
            setattr(video.codec_context, name, value)
        if matrix:
            a, b, c, d = (value << 16 for value in matrix)
            video.set_display_matrix([a, b, 0, c, d, 0, 0, 0, 1 << 30])
        rate = 48_000 if sound == "libopus" else 44_100
        audio = None if beep is None else container.add_stream(sound, rate=rate, layout="mono")
        for number, picture in enumerate(pictures):
            picture.pts, picture.time_base = number, Fraction(1, FPS)
            if number not in still:
                container.mux(video.encode(picture))
            if audio:
                container.mux(audio.encode(_sound_block(number, rate, beep)))
        container.mux(video.encode(None))
        if audio:
            container.mux(audio.encode(None))
    return path


def counting(path, count=100, *args, first=0, size=(96, 64), **kwargs):
    return encode(path, [numbered(first + number, size) for number in range(count)], *args, **kwargs)


def _sound_block(number, rate, beep):
    times = number / FPS + np.arange(rate // FPS) / rate
    wave = 0.8 * np.sin(2 * np.pi * 1000 * times) * ((times >= beep) & (times < beep + 0.2))
    block = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), format="flt", layout="mono")
    block.sample_rate, block.time_base, block.pts = rate, Fraction(1, rate), number * (rate // FPS)
    return block


def overwrite(path, start, end):
    """Fill a share of a file with zeros."""
    data = bytearray(path.read_bytes())
    first, last = int(start * len(data)), int(end * len(data))
    data[first:last] = bytes(last - first)
    path.write_bytes(data)
