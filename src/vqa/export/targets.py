"""Choose and check the files that exports go to."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from vqa.errors import OutputError

# Leaves room for the times and a suffix in 255 bytes, at four bytes a character.
_LONGEST_STEM = 48


def check_not_source(target: Path, source: Path | None, role: str = "video") -> None:
    """Refuse to write over a file that is being read, under any of its names."""
    with suppress(OSError):  # a target that cannot be looked at is not the source
        if source is not None and target.samefile(source):
            raise OutputError(f"cannot write {target}: it is the {role} being read, so choose another name")


def safe_stem(name: str) -> str:
    """Return the start of a file name that Windows, macOS and a shell all take as it is."""
    # Accents and Indic vowels are marks, which `\w` leaves out. macOS often stores them apart.
    kept = (c if c.isalnum() or c == "-" or unicodedata.category(c)[0] == "M" else "_" for c in name)
    return re.sub("_+", "_", "".join(kept))[:_LONGEST_STEM].strip("_-") or "clip"
