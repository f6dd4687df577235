"""Keep freed memory for the next layer. Handing it back to the system costs the vision tower a sixth."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for its options.
_LARGEST_BLOCK = 2**25  # Bytes: the most that glibc allows.
_KEPT = 2**28


def keep_freed_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(_MMAP_THRESHOLD, _LARGEST_BLOCK)
        set_option(_TRIM_THRESHOLD, _KEPT)
