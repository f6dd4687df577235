"""Start reading a file at an exact packet, whatever its format makes of a seek."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from vqa.media.container import format_of, open_video, readable_packets
from vqa.media.index import Index

# These have no table of times, but can be read from any packet's first byte.
_SEEK_BY_BYTE = {"mpegts", "mpeg", "flv", "h264", "hevc", "m4v", "mpegvideo"}
# A seek may land late, or inside a packet. These are the keyframes to go back by on each try.
_RUN_UPS = (0, 1, 4, 16)


def packets_from(path: Path, index: Index, first: int) -> Generator[tuple[int, av.Packet]]:
    """Yield the video's packets with their numbers, from number `first` on."""
    key = int(np.searchsorted(index.keys, first, "right")) - 1
    for aim in [*(int(index.keys[key - run_up]) for run_up in _RUN_UPS if key - run_up > 0), 0]:
        with open_video(path) as (container, stream):
            if aim:
                seek_near(container, stream, index, aim)
            packets = readable_packets(container, stream)
            arrived = False
            for number, packet in _recognised(packets, index) if aim else enumerate(packets):
                if number > first and not arrived:
                    break
                if number >= first:
                    arrived = True
                    yield number, packet
            if arrived:
                return


def seek_near(container: InputContainer, stream: av.VideoStream, index: Index, number: int) -> None:
    """Move to about packet `number`, or stay put if the file does not allow it."""
    packet = index.packets[number]
    with suppress(av.FFmpegError):
        if format_of(container) in _SEEK_BY_BYTE:
            position = index.packets["position"][: number + 1].max()  # not every packet has one
            container.seek(max(int(position), 0), unsupported_byte_offset=True)
        elif not np.isnan(time := np.fmax(packet["pts"], packet["dts"])):
            container.seek(round(time / float(stream.time_base or 1)), stream=stream)


def _recognised(packets: Iterator[av.Packet], index: Index) -> Iterator[tuple[int, av.Packet]]:
    """Number the packets that follow a seek, from the first that the index knows beyond doubt."""
    for packet in packets:
        if packet.pos is None:
            continue
        numbers = np.flatnonzero(index.packets["position"] == packet.pos)
        numbers = numbers[index.packets["size"][numbers] == packet.size]
        if len(numbers) == 1:
            yield int(numbers[0]), packet
            yield from enumerate(packets, start=int(numbers[0]) + 1)
            return
