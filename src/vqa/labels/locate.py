"""Find the file that a labels file means by a video's name."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath

from vqa.errors import LabelsError

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".flv", ".gif", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts"}
    | {".ogv", ".ts", ".webm", ".wmv"}
)


def video_id(name: str) -> str:
    """Return a name without its folders and suffix. Benchmark ids may hold dots of their own."""
    path = PurePosixPath(name.replace("\\", "/"))
    return path.stem if path.suffix.lower() in VIDEO_SUFFIXES else path.name


class VideoFinder:
    """Looks beside the labels file or, if a folder of videos was named, anywhere inside that."""

    def __init__(self, labels: Path, videos: Path | None) -> None:
        if videos is not None and not videos.is_dir():
            raise LabelsError(f"{videos} is not a folder of videos")
        self._root = videos or labels.parent
        self._search = videos is not None

    @cached_property
    def _by_id(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in sorted(self._root.rglob("*")):
            if path.suffix.lower() in VIDEO_SUFFIXES:
                found[path.stem].append(path)
        return found

    def find(self, name: str) -> Path:
        """Return the video's path, or where it should have been."""
        name = name.replace("\\", "/")
        direct = self._root / name
        if direct.is_file() or not self._search:
            return direct.resolve()
        # ActivityNet's ids start with "v_"; its downloads often do not.
        wanted = video_id(name)
        matches = self._by_id.get(wanted) or self._by_id.get(wanted.removeprefix("v_"), [])
        tails = (f"/{name}", f"/{direct.name}")
        for tail in tails:
            if exact := [path for path in matches if path.as_posix().endswith(tail)]:
                matches = exact
                break
        if len(matches) > 1:
            raise ValueError(f"{name} could be {matches[0]} or {matches[1]}; name a narrower videos folder")
        return (matches[0] if matches else direct).resolve()
