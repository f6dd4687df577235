"""Compare a folder with its catalog: which files are new, changed, moved or gone."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from vqa.errors import VideoError
from vqa.labels.locate import VIDEO_SUFFIXES
from vqa.library.catalog import Marks, Record
from vqa.media.identity import FileIdentity
from vqa.runtime.progress import tracked

REPORT_MARKER = ".vqa-report"  # In a folder of a report's clips, which would otherwise be found again.


@dataclass
class Survey:
    """Paths are relative to the catalog's root."""

    known: dict[Path, Record] = field(default_factory=dict)  # Content that was read, under today's marks.
    moved: dict[Path, Path] = field(default_factory=dict)  # Where some of the known ones were before.
    new: dict[Path, Marks] = field(default_factory=dict)
    changed: dict[Path, Marks] = field(default_factory=dict)
    deleted: list[Path] = field(default_factory=list)
    blocked: dict[Path, str] = field(default_factory=dict)  # Files and folders that cannot be looked at.


def survey(root: Path, part: Path, records: dict[Path, Record]) -> Survey:
    """Survey the subfolder `part`. A file is read only where its marks leave doubt."""
    found = Survey()
    files = _walk(root, part, found.blocked)
    # What lies in a folder that cannot be listed may well be there still.
    gone = [
        path
        for path in records.keys() - files.keys()
        if path.is_relative_to(part) and found.blocked.keys().isdisjoint([path, *path.parents])
    ]
    formerly = defaultdict(list)
    for path, record in records.items():
        if record.fingerprint and files.get(path) != record.marks:
            formerly[record.marks.size].append(path)

    doubtful = []
    for path, marks in files.items():
        if path in records and records[path].marks == marks:
            found.known[path] = records[path]
        elif marks.size in formerly:
            doubtful.append(path)
        else:
            (found.changed if path in records else found.new)[path] = marks
    for path in tracked(doubtful, "Looking for moved files"):
        marks, fingerprint = files[path], _fingerprint(root / path)
        same = [other for other in formerly[marks.size] if records[other].fingerprint == fingerprint]
        if not same:
            (found.changed if path in records else found.new)[path] = marks
            continue
        found.known[path] = replace(records[same[0]], marks=marks)
        if path not in same:
            found.moved[path] = same[0]
    found.deleted = sorted(set(gone) - set(found.moved.values()))
    return found


def _fingerprint(path: Path) -> str | None:
    with suppress(VideoError):
        return FileIdentity(path).digest()
    return None


def _walk(root: Path, part: Path, blocked: dict[Path, str]) -> dict[Path, Marks]:
    """Return the videos in order of their names, but for hidden ones: a bin, an editor's scratch files."""

    def refuse(error: OSError) -> None:
        blocked[Path(error.filename).relative_to(root)] = f"cannot be read: {error.strerror}"

    files = {}
    for top, folders, names in os.walk(root / part, onerror=refuse):
        folder = Path(top).relative_to(root)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if REPORT_MARKER in names and folder != part:
            continue
        for name in folders:
            if Path(top, name).is_symlink():
                blocked[folder / name] = "a link to a folder, and those are not followed"
        for path in (folder / name for name in sorted(names) if not name.startswith(".")):
            if path.suffix.lower() in VIDEO_SUFFIXES:
                try:
                    files[path] = Marks.of(root / path)
                except OSError as error:
                    refuse(error)
    return files
