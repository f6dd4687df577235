"""Learn every frame's time and place in a file from its packets, without decoding them."""

from array import array
from dataclasses import dataclass

import av
import numpy as np
from av.container import InputContainer

from vqa.errors import VideoError
from vqa.media.container import format_of, readable_packets
from vqa.media.footage import DEFAULT_STEP, TIME_SLACK, usual_step
from vqa.media.losses import follows_loss, restamp_avi
from vqa.results import Span

# These give each packet a decoding time only. What FFmpeg reports as its display time is a guess.
_NO_DISPLAY_TIMES = {"avi", "asf", "h264", "hevc", "m4v", "mpegvideo", "vc1"}
# In these the clock may restart, as it does where two recordings were joined.
_JUMPY_CLOCKS = {"mpegts", "mpeg", "flv", "dhav"}
# FFmpeg's own limit: a longer step forward is a new clock, and a shorter one is a pause.
_LONGEST_PAUSE = 10.0
# A header may promise this many seconds more than a healthy file holds.
_HEADER_SLACK = 0.3
# More bytes than this between two Matroska blocks are not its own framing.
_FRAMING_BYTES = 128

# `other_bytes` counts the packets of other streams since the previous video packet.
_FIELDS = ("pts", "dts", "duration", "position", "size", "other_bytes", "key", "hidden", "suspect")
_PACKET = np.dtype([(field, float) for field in _FIELDS])


@dataclass(frozen=True, eq=False)
class Index:
    """A video stream's packets, numbered in file order, and the slots in which they are shown."""

    packets: np.ndarray  # one _PACKET record each; times in seconds on the file's clock, or NaN
    shifts: np.ndarray  # for each packet, what to add to the file's clock to get playback time
    slots: np.ndarray  # for each packet; negative if it is decoded but never shown
    keys: np.ndarray  # numbers of the packets at which decoding can start, ascending
    times: np.ndarray  # for each slot
    end: float
    counted: bool  # the order of display is known only by decoding, so `slots` is approximate
    missing: list[Span]  # stretches whose packets are not in the file

    def span_of(self, slot: int) -> Span:
        """Return the time for which a slot is on screen."""
        end = self.times[slot + 1] if slot + 1 < len(self.times) else self.end
        return Span(float(self.times[slot]), float(end))


def build_index(container: InputContainer, stream: av.VideoStream, name: str) -> Index:
    """Read through a freshly opened container once."""
    kind = format_of(container)
    packets, last_clock = _scan(container, stream)
    shown = packets["hidden"] == 0
    if not shown.any():
        raise VideoError(f"{name} has no frames")
    if kind == "avi":
        restamp_avi(packets, stream)

    untimed = kind in _NO_DISPLAY_TIMES or bool(np.isnan(packets["pts"]).any())
    clock = _decoding_clock(packets, stream) if untimed else packets["pts"]
    shifts = np.full(len(packets), -(container.start_time or 0) / av.time_base)
    if kind in _JUMPY_CLOCKS:
        decoding_clock = np.where(np.isnan(packets["dts"]) | untimed, clock, packets["dts"])
        lost = follows_loss(packets, decoding_clock)
        packets["suspect"][lost] = True
        shifts += _joins(clock, decoding_clock, lost)
    playback = np.round(clock + shifts, 6)

    order = np.flatnonzero(shown)
    order = order[np.argsort(playback[order], kind="stable")]
    times = np.maximum(playback[order], 0)
    slots = np.full(len(packets), -1)
    slots[order] = np.arange(len(order))
    last_duration = packets["duration"][order[-1]]
    end = float(times[-1] + (last_duration if last_duration > TIME_SLACK else usual_step(times)))

    missing = _holes(times, packets["suspect"][order] > 0, shifts[order])
    shortfall = _shortfall(container, stream, end - shifts[-1], last_clock)
    if shortfall > _HEADER_SLACK + usual_step(times):
        missing.append(Span(end, end + shortfall))
    keys = np.flatnonzero((packets["key"] > 0) & shown)
    counted = untimed and stream.codec_context.codec.reorder
    return Index(packets, shifts, slots, keys, times, end, counted, missing)


def _scan(container: InputContainer, stream: av.VideoStream) -> tuple[np.ndarray, float]:
    """Return the video's packets, and the time on the file's clock at which its last stream ends."""
    values = array("d")
    ticks = [float(each.time_base or 0) for each in container.streams]
    tightly_packed = format_of(container) == "matroska"
    last_clock, read_to, skipped, other_bytes = 0.0, np.inf, False, 0
    for packet in readable_packets(container):
        tick, position = ticks[packet.stream_index], packet.pos
        pts = np.nan if packet.pts is None else packet.pts * tick
        duration = (packet.duration or 0) * tick
        last_clock = max(last_clock, pts + duration)
        if tightly_packed and position is not None:
            skipped |= position - read_to > _FRAMING_BYTES
            read_to = np.inf if packet.has_sidedata("matroska_block_additional") else position + packet.size
        if packet.stream_index == stream.index:
            dts = np.nan if packet.dts is None else packet.dts * tick
            values.extend((pts, dts, duration, -1 if position is None else position, packet.size))
            values.extend((other_bytes, packet.is_keyframe, packet.is_discard, skipped or packet.is_corrupt))
            skipped, other_bytes = False, 0
        else:
            other_bytes += packet.size
    return np.frombuffer(values, _PACKET), last_clock


def _decoding_clock(packets: np.ndarray, stream: av.VideoStream) -> np.ndarray:
    """Return a time for each packet in file order, starting when the stream does."""
    durations = np.where(packets["duration"] > 0, packets["duration"], DEFAULT_STEP)
    elapsed = np.cumsum(durations) - durations
    stamped = np.flatnonzero(~np.isnan(packets["dts"]))
    if len(stamped):
        anchors = stamped[np.maximum(np.searchsorted(stamped, np.arange(len(packets)), "right") - 1, 0)]
        elapsed += packets["dts"][anchors] - elapsed[anchors]
    return elapsed - elapsed[0] + (stream.start_time or 0) * float(stream.time_base or 0)


def _joins(clock: np.ndarray, decoding_clock: np.ndarray, lost: np.ndarray) -> np.ndarray:
    """Return a shift for each packet, so that after a jump play continues from the previous frame's end."""
    steps, step = np.diff(decoding_clock), usual_step(decoding_clock)
    jumps = np.flatnonzero(((steps < -2 * step) | (steps > max(_LONGEST_PAUSE, 3 * step))) & ~lost[1:]) + 1
    starts = np.concatenate([[0], jumps])
    gaps = np.maximum.reduceat(clock, starts)[:-1] + step - np.minimum.reduceat(clock, starts)[1:]
    shifts = np.zeros(len(clock))
    shifts[jumps] = gaps
    return np.cumsum(shifts)


def _holes(times: np.ndarray, suspect: np.ndarray, shifts: np.ndarray) -> list[Span]:
    """Return the pauses beside unreadable bytes. Either alone is normal: a still screen, a join."""
    holes = []
    step = usual_step(times)
    for slot in np.flatnonzero(np.diff(times) > 1.9 * step):
        nearby = slice(max(slot - 4, 0), slot + 6)  # frames are stored a few places out of order
        if suspect[nearby].any() and np.ptp(shifts[nearby]) == 0:
            holes.append(Span(float(times[slot] + step), float(times[slot + 1])))
    return holes


def _shortfall(
    container: InputContainer, stream: av.VideoStream, video_end: float, last_clock: float
) -> float:
    """Return the seconds that the header promises beyond what was found. Ends are on the file's clock."""
    kind, tick = format_of(container), float(stream.time_base or 0)
    if kind == "mov":
        return (stream.duration or 0) * tick - video_end
    if kind == "avi":
        return stream.frames * tick - max(video_end, last_clock)
    if kind in ("matroska", "flv", "asf") and container.duration_estimation_method != "bitrate":
        return (container.duration or 0) / av.time_base - max(video_end, last_clock)
    return 0.0
