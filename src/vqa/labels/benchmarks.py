"""Turn the native records of public benchmarks into ours."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vqa.errors import VqaWarning
from vqa.labels.rows import Row, blaming, json_rows, read_text

Record = dict[str, Any]

NEXTQA_COLUMNS = frozenset({"question", "answer", "qid", "type", "a0", "a1", "a2", "a3", "a4"})
_NEXTQA_FAMILIES = {"C": "causal", "T": "temporal", "D": "descriptive"}
_LETTERED_CHOICE = re.compile(r"[A-Z]\.\s*(.*)")


def charades_rows(path: Path) -> Iterator[Row]:
    """Read Charades-STA, in which each line is a query of its own."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        place = f"line {number}"
        with blaming(path, place):
            head, _, sentence = line.partition("##")
            if not sentence or len(head.split()) != 3:
                raise ValueError("expected 'video start end##sentence'")
        video, start, end = head.split()
        yield (
            place,
            {"video": video, "events": [{"label": sentence, "start": start, "end": end, "id": place}]},
        )


def nextqa_rows(path: Path, table: list[Row]) -> Iterator[Row]:
    """Read NExT-QA, or NExT-GQA with the evidence in the gsub file beside it."""
    grounded = _nextgqa_evidence(path) if table and "video_id" in table[0][1] else {}
    for place, row in table:
        with blaming(path, place):
            choices = [row[f"a{index}"] for index in range(5)]
            kind = row["type"].replace("TP", "TN")  # As the authors report it.
            video = row["video_id"] if "video_id" in row else row["video"]
            question = {
                "question": row["question"],
                "answer": row["answer"],
                "choices": choices,
                "type": f"{_NEXTQA_FAMILIES.get(kind[:1], 'other')}/{kind}",
                "id": f"{video}_{row['qid']}",
            }
            if "video_id" in row:
                question["evidence"] = grounded.get(video, {}).get("location", {}).get(row["qid"])
            elif row["answer"] in list("01234"):
                question.update(answer=choices[int(row["answer"])], answer_index=int(row["answer"]))
            else:
                raise ValueError(f"the answer must be a number from 0 to 4, not {row['answer']!r}")
        yield place, {"video": video, "questions": [question]}


def _nextgqa_evidence(path: Path) -> Record:
    beside = path.with_name(f"gsub_{path.stem}.json")
    if beside.exists() and (rows := json_rows(beside)):
        return rows[0][1]
    warnings.warn(f"{path}: its evidence should be in {beside.name}, beside it", VqaWarning, stacklevel=2)
    return {}


def translated(path: Path, rows: list[Row]) -> Iterator[Row]:
    """Recognise each JSON record by its fields. Our own pass through."""
    for place, record in rows:
        if _is_keyed_by_video(record):
            for video, entry in record.items():
                with blaming(path, f"video {video}"):
                    ours = {"video": video, **_from_keyed(path, entry)}
                yield f"video {video}", ours
        else:
            with blaming(path, place):
                ours = _from_listed(path, record) if isinstance(record, dict) else record
            yield place, ours


def _is_keyed_by_video(record: Any) -> bool:
    return (
        isinstance(record, dict)
        and "video" not in record
        and all(isinstance(entry, dict) for entry in record.values())
    )


def _from_listed(path: Path, record: Record) -> Record:
    if "vid" in record:
        return _qvhighlights(record)
    if "candidates" in record:
        return _mvbench(record, task=path.stem)
    if "num_frames" in record and any("frame" in event for event in record.get("events") or [{"frame": 0}]):
        return _spotting(record)
    return record


def _from_keyed(path: Path, entry: Record) -> Record:
    if "sentences" in entry:
        # ActivityNet Captions narrates the whole video, and its scorers take that as complete.
        return {**_queries(entry, entry["sentences"], entry["timestamps"]), "complete": True}
    if "queries" in entry:
        texts = [" ".join(query.split()).strip(".") for query in entry["queries"]]
        return _queries(entry, texts, entry["spans"])
    if "location" in entry:
        questions = f"{path.stem.removeprefix('gsub_')}.csv"
        raise ValueError(f"this is only NExT-GQA's evidence; name {questions}, and keep this file beside it")
    if not all(isinstance(items, list) for items in entry.values()):
        raise ValueError("not a known labels format")
    return {"questions": [_tempcompass(item, aspect) for aspect, items in entry.items() for item in items]}


def _queries(entry: Record, texts: list[str], spans: list[list[float]]) -> Record:
    if len(texts) != len(spans):
        raise ValueError(f"{len(texts)} sentences but {len(spans)} spans")
    events = [
        {"label": text, "start": start, "end": end, "id": f"query {number}"}
        for number, (text, (start, end)) in enumerate(zip(texts, spans, strict=True), start=1)
    ]
    return {"events": events, "duration": entry.get("duration")}


def _qvhighlights(record: Record) -> Record:
    events = [
        {"label": record["query"], "start": start, "end": end, "id": record["qid"]}
        for start, end in record["relevant_windows"]
    ]
    return {"video": record["vid"], "events": events, "duration": record.get("duration")}


def _mvbench(record: Record, task: str) -> Record:
    question = {name: record.get(name) for name in ("question", "answer", "start", "end")}
    return {
        "video": record["video"],
        "questions": [{**question, "choices": record["candidates"], "type": task}],
    }


def _tempcompass(item: Record, aspect: str) -> Record:
    lines = [line.strip() for line in item["question"].splitlines()]
    lettered = {line: match[1] for line in lines[1:] if (match := _LETTERED_CHOICE.fullmatch(line))}
    answer = item["answer"].strip()
    if not lettered:
        return {"question": item["question"], "answer": answer, "type": aspect}
    return {
        "question": "\n".join(line for line in lines if line not in lettered),
        "choices": list(lettered.values()),
        "answer": lettered.get(answer, answer),
        "type": aspect,
    }


def _spotting(record: Record) -> Record:
    """Read the layout of E2E-Spot, which counts in frames."""
    fps = record["fps"]
    if fps <= 0:
        raise ValueError(f"fps must be above 0, not {fps}")
    events = [
        {"label": event["label"], "start": event["frame"] / fps, "end": event["frame"] / fps}
        for event in record["events"]
    ]
    duration = record["num_frames"] / fps
    return {"video": record["video"], "events": events, "fps": fps, "duration": duration, "complete": True}
