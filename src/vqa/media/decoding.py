"""One pass of a decoder over a file, from a keyframe on."""

import os
from collections import deque
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

import av

from vqa.media.container import DECODER_OPTIONS, check_size, open_video
from vqa.media.index import Index
from vqa.media.packets import packets_from

# Below this many pixels, starting threads costs more than they save.
_THREADED_PIXELS = 640 * 360
# Each thread holds its own pictures.
_MAX_THREADS = 8
# No codec shows a frame more than this many places from where it is stored.
MAX_REORDER = 16


class Decoded(NamedTuple):
    slot: int
    picture: av.VideoFrame


class NeedsOneThread(Exception):
    """Threads met damage. They blame the wrong packet, and patch it differently on each run."""


class Decoding:
    """Decodes from packet `first`, and adds the slots that turn out damaged to `damaged`."""

    def __init__(self, path: Path, index: Index, first: int, damaged: set[int], threads: bool) -> None:
        self._path, self._index, self._first, self._damaged = path, index, first, damaged
        with open_video(path) as (_, stream):
            self._decoder = stream.codec_context
        self._threaded = threads and self._decoder.width * self._decoder.height >= _THREADED_PIXELS
        self._decoder.thread_count = min(os.cpu_count() or 1, _MAX_THREADS) if self._threaded else 1
        self._decoder.thread_type = "AUTO"
        self._decoder.options = dict(DECODER_OPTIONS)
        self._packets: Generator[tuple[int, av.Packet]] | None = None
        self._ready: deque[Decoded] = deque()
        self._finished = False
        self._trusted = first == 0
        self._fed_slot = self._latest_slot = self._highest_number = -1
        self.next_number = first

    def peek(self) -> Decoded | None:
        """Return the next frame in the order of display, or None at the end."""
        while not self._ready and not self._finished:
            self._feed()
        return self._ready[0] if self._ready else None

    def starts_by(self, slot: int) -> bool:
        """Say whether the first frame comes no later than `slot`, without decoding far past it."""
        while not self._ready and not self._finished and self._fed_slot < slot + 3 * MAX_REORDER:
            self._feed()
        return bool(self._ready) and self._ready[0].slot <= slot

    def pop(self) -> Decoded:
        """Take the frame that `peek` returned."""
        return self._ready.popleft()

    def release_file(self) -> None:
        """Close the file. The decoder keeps its state, and opens it again if it is asked for more."""
        if self._packets is not None:
            self._packets.close()
            self._packets = None

    def _feed(self) -> None:
        if self._packets is None:
            self._packets = packets_from(self._path, self._index, self.next_number)
        number, packet = self.next_number, None
        if number < len(self._index.slots):
            number, packet = next(self._packets, (number, None))
        self.next_number = number + 1
        if packet is None:
            self._finished = True
        else:
            self._fed_slot = int(self._index.slots[number])
            packet.pts = packet.dts = number  # each picture comes out marked with its packet's number
        try:
            pictures = self._decoder.decode(packet)
        except av.FFmpegError:
            # Frames shown just before the first keyframe lean on packets that were never read.
            if self._fed_slot >= self._index.slots[self._first]:
                self._note_damage(self._fed_slot)
            return
        for picture in pictures:
            self._accept(picture)

    def _accept(self, picture: av.VideoFrame) -> None:
        check_size(self._path.name, picture.width, picture.height)
        number = self._highest_number + 1 if picture.pts is None else picture.pts
        self._highest_number = max(self._highest_number, number)
        slot = self._slot_of(number, picture.key_frame)
        # Counting needs the frames just before a keyframe, so it is sure only from the second one.
        self._trusted |= picture.key_frame and (number > self._first or not self._index.counted)
        if not self._trusted or slot <= self._latest_slot or slot >= len(self._index.times):
            return
        if picture.is_corrupt:
            self._note_damage(slot)
        self._latest_slot = slot
        self._ready.append(Decoded(slot, picture))

    def _slot_of(self, number: int, key: bool) -> int:
        if not self._index.counted:
            return int(self._index.slots[min(number, len(self._index.slots) - 1)])
        # Every packet up to the highest seen is shown by the time a keyframe is. Between keyframes
        # count on, and catch up after packets that gave no picture.
        earliest = self._highest_number if key else number - self._decoder.reorder_depth
        return max(self._latest_slot + 1, earliest)

    def _note_damage(self, slot: int) -> None:
        if self._threaded:
            raise NeedsOneThread
        if slot >= 0 and (self._trusted or not self._index.counted):
            self._damaged.add(slot)
