"""Find the file that a labels file means by a video's name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath

from vqa.errors import LabelsError

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".flv", ".gif", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts"}
    | {".ogv", ".ts", ".webm", ".wmv"}
    | {".264", ".265", ".3g2", ".asf", ".dav", ".divx", ".dv", ".f4v", ".h264", ".h265", ".hevc", ".m2t"}
    | {".m2v", ".mjpeg", ".mjpg", ".mod", ".mxf", ".qt", ".rm", ".rmvb", ".tod", ".vob", ".wtv", ".y4m"}
)


def video_id(name: str) -> str:
    """Return a name without its folders and suffix. Benchmark ids may hold dots of their own."""
    path = PurePosixPath(name.replace("\\", "/"))
    return path.stem if path.suffix.lower() in VIDEO_SUFFIXES else path.name


def _folder(name: str) -> tuple[str, ...]:
    return PurePosixPath(name.replace("\\", "/")).parent.parts


def _agreement(video: Path, folder: tuple[str, ...]) -> int:
    return shared_tail(video.parent.parts, folder)


def shared_tail(one: Sequence[str], other: Sequence[str]) -> int:
    """Count the last parts that two paths share."""
    pairs = zip(reversed(one), reversed(other), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


class VideoFinder:
    """Looks beside the labels file or, if a folder of videos was named, anywhere inside that.

    `names` are all that the labels use: videos that differ only by folder must not stand in for each other.
    """

    def __init__(self, labels: Path, videos: Path | None, names: Iterable[str]) -> None:
        if videos is not None and not videos.is_dir():
            raise LabelsError(f"{videos} is not a folder of videos")
        self._root = videos or labels.parent
        self._search = videos is not None
        self._folders: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for name in names:
            if folder := _folder(name):
                self._folders[video_id(name)].add(folder)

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
        own = _folder(name)
        for rival in self._folders[wanted] - {own} if own else ():
            matches = [path for path in matches if _agreement(path, own) > _agreement(path, rival)]
        tails = (f"/{name}", f"/{direct.name}")
        for tail in tails:
            if exact := [path for path in matches if path.as_posix().endswith(tail)]:
                matches = exact
                break
        if len(matches) > 1:
            raise ValueError(f"{name} could be {matches[0]} or {matches[1]}; name a narrower videos folder")
        return (matches[0] if matches else direct).resolve()
