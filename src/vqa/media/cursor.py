"""Move forward through a file to wanted frames, by decoding on or by seeking."""

from pathlib import Path

import numpy as np

from vqa.media.decoding import MAX_REORDER, Decoded, Decoding, NeedsOneThread
from vqa.media.index import Index

# A seek reopens the file and restarts the decoder, which costs about as much as this many frames.
_SEEK_COST = 24


class Cursor:
    """A place in a file. It serves one caller at a time, and never goes back."""

    def __init__(self, path: Path, index: Index, damaged: set[int]) -> None:
        self._path, self._index, self._damaged = path, index, damaged
        self._key_slots = np.maximum.accumulate(index.slots[index.keys])
        self._decoding: Decoding | None = None
        self._shown: Decoded | None = None
        self._threads = True
        self.slot = -1
        self.frames_since_keyframe = 0

    def advance(self, slot: int) -> Decoded | None:
        """Return the frame on screen in `slot`, or the first if none is yet. None if nothing decodes."""
        self.slot = slot
        try:
            return self._advance(slot)
        except NeedsOneThread:
            self.release_file()
            self._decoding, self._threads = None, False
            return self._advance(slot)

    def release_file(self) -> None:
        if self._decoding is not None:
            self._decoding.release_file()

    def _advance(self, slot: int) -> Decoded | None:
        decoding = self._decoding
        if decoding is None or self._start_for(slot, 0) > decoding.next_number + _SEEK_COST:
            decoding = self._seek(slot)
        while self._shown is None or self._shown.slot < slot:
            upcoming = decoding.peek()
            if upcoming is None or (upcoming.slot > slot and self._shown is not None):
                break
            self._shown = decoding.pop()
            self.frames_since_keyframe = (
                0 if self._shown.picture.key_frame else self.frames_since_keyframe + 1
            )
        return self._shown

    def _seek(self, slot: int) -> Decoding:
        """Start decoding before `slot`, going further back while the keyframe is damaged or false."""
        keys_back = 0
        while True:
            self.release_file()
            first = self._start_for(slot, keys_back)
            self._decoding = Decoding(self._path, self._index, first, self._damaged, self._threads)
            self._shown = None
            if first == 0 or self._decoding.starts_by(slot):
                return self._decoding
            keys_back = 2 * keys_back + 1

    def _start_for(self, slot: int, keys_back: int) -> int:
        """Return the number of the packet from which to decode for `slot`."""
        if self._index.counted:
            slot, keys_back = slot - MAX_REORDER, keys_back + 1
        key = int(np.searchsorted(self._key_slots, slot, "right")) - 1 - keys_back
        return int(self._index.keys[key]) if key >= 0 else 0
