"""Find the packets that FFmpeg skipped in silence, so that later frames keep their true times."""

import av
import numpy as np

from vqa.media.footage import usual_step

# An AVI's table points at each chunk's header, and a packet starts after it.
_AVI_HEADER_BYTES = 8
# A misplaced timestamp makes a pause of one frame in a healthy file.
_SHORTEST_LOSS_FRAMES = 2.5
# A loss leaves unread bytes at about the file's usual rate. A pause or a join leaves almost none.
_UNREAD_SHARE = 0.25
# FFmpeg holds a picture until the next ones start, so the sound stored after it comes out first.
_HELD_PACKETS = 3


def restamp_avi(packets: np.ndarray, stream: av.VideoStream) -> None:
    """Take times from the file's table if packets were lost. FFmpeg only counts those that it finds."""
    tick = float(stream.time_base or 0)
    listed = {e.pos + _AVI_HEADER_BYTES: e.timestamp * tick for e in stream.index_entries if e.size}
    if len(listed) > len(packets) and packets["position"][0] in listed:
        stamps = np.array([listed.get(position, np.nan) for position in packets["position"].tolist()])
        packets["suspect"][1:][np.diff(stamps - packets["dts"]) > tick / 2] = True
        packets["dts"] = stamps


def follows_loss(packets: np.ndarray, decoding_clock: np.ndarray) -> np.ndarray:
    """Say for each packet whether the clock has just stepped over bytes that could not be read."""
    lost = np.zeros(len(packets), bool)
    placed = np.flatnonzero(packets["position"] >= 0)
    if len(placed) > 1:
        step, positions = usual_step(decoding_clock), packets["position"][placed]
        pauses = np.diff(decoding_clock[placed]) - np.diff(placed) * step
        video_before, others = np.cumsum(packets["size"]) - packets["size"], np.cumsum(packets["other_bytes"])
        others_nearby = others[placed[1:]] - others[np.maximum(placed[:-1] - _HELD_PACKETS, 0)]
        unread = np.diff(positions - video_before[placed]) - others_nearby
        byte_rate = np.ptp(positions) / (len(packets) * step)
        lost[placed[1:]] = (pauses > _SHORTEST_LOSS_FRAMES * step) & (
            unread > _UNREAD_SHARE * pauses * byte_rate
        )
    return lost
