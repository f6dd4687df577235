"""Predictions made elsewhere, matched to what the labels ask."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vqa.errors import LabelsError
from vqa.eval.case import Replies
from vqa.eval.prediction import Prediction, Request
from vqa.eval.store import VERSION
from vqa.eval.words import chosen, tokens
from vqa.labels import LabelledVideo
from vqa.labels.locate import shared_tail, video_id
from vqa.labels.rows import blaming, json_rows

Match = tuple[Path, Request, Prediction]


@dataclass(frozen=True)
class Imported:
    """`unmatched` counts the file's predictions that no label asks for."""

    name: str
    settings: dict[str, Any]
    replies: Mapping[Path, Replies]
    unmatched: int


def read_predictions(
    path: Path, videos: list[LabelledVideo], wanted: Mapping[Path, list[Request]]
) -> Imported:
    """Read our layout, or that of QVHighlights, NExT-QA or E2E-Spot."""
    rows = json_rows(path)
    name, settings = path.stem, {"predictions": str(path)}
    first = rows[0][1] if rows and isinstance(rows[0][1], dict) else {}
    if "system" in first and "video" not in first:
        with blaming(path, rows.pop(0)[0]):
            if first["version"] != VERSION:
                raise ValueError(f"predictions of version {first['version']!r} need a newer motion-vqa")
            name, settings = str(first["system"]), first.get("settings", {}) | settings
    elif len(rows) == 1 and first and all(isinstance(entry, dict) for entry in first.values()):
        rows = [(f"entry {key}", {**entry, "qid": key}) for key, entry in first.items()]

    given = (row.get("video", row.get("vid")) for _, row in rows if isinstance(row, dict))
    names = {video for video in given if isinstance(video, str)}
    with blaming(path, "videos"):
        matcher = _Matcher(_pair_videos(names, videos), wanted)
    replies: dict[Path, dict[Request, Prediction]] = defaultdict(dict)
    unmatched = 0
    for place, record in rows:
        with blaming(path, place):
            matches = list(matcher.matches(record))
        unmatched += not matches
        for video, request, prediction in matches:
            replies[video][request] = prediction
    if not replies:
        raise LabelsError(f"{path}: none of its {len(rows)} predictions matches a labelled video and query")
    return Imported(name, settings, dict(replies), unmatched)


def _pair_videos(names: set[str], videos: list[LabelledVideo]) -> dict[str, LabelledVideo]:
    """Pair by file name and, among videos of one name, by how far up their folders agree."""
    by_id: dict[str, dict[Path, LabelledVideo]] = defaultdict(dict)
    for labels in videos:
        for alias in (labels.name, labels.video.name):
            by_id[video_id(alias)][labels.video] = labels
    claims: dict[Path, list[tuple[int, str, LabelledVideo]]] = defaultdict(list)
    for name in sorted(names):
        parts = name.replace("\\", "/").split("/")
        depths = {video: shared_tail(parts, video.parts) for video in by_id[video_id(name)]}
        nearest = [video for video, depth in depths.items() if depth == max(depths.values())]
        if len(nearest) > 1:
            raise ValueError(f"{name} could be {nearest[0]} or {nearest[1]}; give more of its path")
        for video in nearest:
            claims[video].append((depths[video], name, by_id[video_id(name)][video]))
    return {
        name: labels
        for rivals in claims.values()
        for depth, name, labels in rivals
        if depth == max(rival[0] for rival in rivals)
    }


def _loosely(request: Request) -> tuple[Any, ...]:
    return request.method, *tokens(request.text), request.start, request.end


class _Matcher:
    def __init__(self, videos: dict[str, LabelledVideo], wanted: Mapping[Path, list[Request]]) -> None:
        self._videos, self._wanted = videos, wanted
        self._by_id: dict[tuple[str, str | None], list[tuple[Path, Request]]] = defaultdict(list)
        self._by_text: dict[tuple[Any, ...], list[Request]] = defaultdict(list)
        for video, requests in wanted.items():
            for request in requests:
                self._by_id[request.method, request.id].append((video, request))
                self._by_text[video, *_loosely(request)].append(request)

    def matches(self, record: Any) -> Iterator[Match]:
        if not isinstance(record, dict):
            raise ValueError("expected a JSON object")
        if "pred_relevant_windows" in record:
            return self._qvhighlights(record)
        if "prediction" in record:
            return self._nextqa(record)
        if any("frame" in event for event in record.get("events") or ()):
            return self._spotting(record)
        return self._ours(record)

    def _qvhighlights(self, record: dict[str, Any]) -> Iterator[Match]:
        windows = record["pred_relevant_windows"]
        if any(len(window) != 3 for window in windows):
            raise ValueError("each of pred_relevant_windows must be [start, end, score]")
        moments = [dict(zip(("start", "end", "score"), window, strict=True)) for window in windows]
        for video, request in self._queries(record):
            yield video, request, Prediction.replying(str(video), request, moments=moments)

    def _queries(self, record: dict[str, Any]) -> list[tuple[Path, Request]]:
        """Other benchmarks borrow this layout with numbers of their own, so a `qid` alone can mislead."""
        numbered = self._by_id["find", str(record["qid"])]
        if "vid" not in record:
            return numbered
        if (labels := self._videos.get(record["vid"])) is None:
            return []
        worded = self._by_text[labels.video, *_loosely(Request("find", record.get("query", "")))]
        return [(video, request) for video, request in numbered if video == labels.video] or [
            (labels.video, request) for request in worded
        ]

    def _nextqa(self, record: dict[str, Any]) -> Iterator[Match]:
        index = record["prediction"]
        for video, request in self._by_id["ask", str(record["qid"])]:
            choices = request.choices or ()
            if index not in range(len(choices)):
                raise ValueError(f"the prediction must be a number from 0 to {len(choices) - 1}")
            reply = {"answer": choices[index], "answer_index": index}
            yield video, request, Prediction.replying(str(video), request, **reply)

    def _spotting(self, record: dict[str, Any]) -> Iterator[Match]:
        if (labels := self._videos.get(record["video"])) is None:
            return
        if labels.fps is None:
            raise ValueError(f"frame numbers need the frame rate of {labels.name}, in its labels or its file")
        moments = defaultdict(list)
        for event in record["events"]:
            time = event["frame"] / labels.fps
            moments[event["label"]].append({"start": time, "end": time, "score": event["score"]})
        for request in self._wanted.get(labels.video, ()):
            if request.method == "find":
                reply = Prediction.replying(labels.name, request, moments=moments[request.text])
                yield labels.video, request, reply

    def _ours(self, record: dict[str, Any]) -> Iterator[Match]:
        prediction = Prediction.model_validate(record)
        if "method" not in record:  # Made elsewhere, where moments are often listed in time order.
            for moments in (prediction.moments, prediction.accepted or []):
                moments.sort(key=lambda moment: -moment.score)
        if (labels := self._videos.get(prediction.video)) is None:
            return
        for request in self._by_text[labels.video, *_loosely(prediction.request)]:
            if prediction.choices not in (None, request.choices):
                continue
            if request.choices and prediction.usable and chosen(prediction.answer, request.choices) is None:
                yield labels.video, request, prediction.model_copy(update={"unparsed": prediction.answer})
            else:
                yield labels.video, request, prediction
