"""Write the saved measurements as Markdown and as JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from benchmarks.groups import GROUPS
from benchmarks.machine import describe_machine
from benchmarks.records import Record, Timing, read_record
from benchmarks.settings import Settings
from benchmarks.targets import Row, Targets
from vqa.runtime.files import write_atomically

VERSION = 1
VERDICTS = {True: "yes", False: "**no**", None: ""}


def write_report(settings: Settings) -> str:
    """Save both, and return the Markdown."""
    records, machine = _records(settings), describe_machine()
    rows = [row for row in Targets(records).rows() if row.ours is not None]
    content = {
        "version": VERSION,
        "settings": settings.model_dump(mode="json"),
        "machine": machine,
        "targets": [asdict(row) | {"value": row.value, "met": row.met} for row in rows],
        "groups": [record.model_dump() for record in records.values()],
    }
    sections = {
        "Targets": _table("what|ours|against|its figure|ratio|target|met", map(_target, rows)),
        "Encoders": _encoders(records.get("encoders")),
        "Capped at AVX2": _slowdowns(settings, records) if settings.avx2 else "",
        "Every timing": _timings(records),
        "Groups": _table("group|started|took|peak memory|finished", map(_group, records.values())),
        "Machine": _table("what|which", (machine | _conditions(settings)).items()),
    }
    markdown = "\n\n".join(f"## {title}\n\n{table}" for title, table in sections.items() if table)
    write_atomically(settings.results / "report.json", json.dumps(content, indent=1))
    write_atomically(settings.results / "report.md", markdown + "\n")
    return markdown


def _records(settings: Settings) -> dict[str, Record]:
    return {name: record for name in GROUPS if (record := read_record(settings.results, name))}


def _conditions(settings: Settings) -> dict[str, str]:
    source = "spliced from real clips" if settings.footage else "drawn"
    return {
        "instruction set": "capped at AVX2" if settings.avx2 else "the processor's own",
        "busy videos": source + (", far shorter and smaller than named" if settings.quick else ""),
    }


def _target(row: Row) -> list[str]:
    unit = "x" if row.against else f" {row.unit}"
    target = "" if row.target is None else f"{'at most ' * row.ceiling}{row.target:g}{unit}"
    ratio = "" if not row.against else "not measured" if row.value is None else f"{row.value:.2f}x"
    ours, peer = _amount(row.ours, row.unit), _amount(row.peer, row.unit)
    return [row.what, ours, row.against, peer, ratio, target, VERDICTS[row.met]]


def _encoders(record: Record | None) -> str:
    def line(timing: Timing) -> list[str]:
        work = [f"{timing.facts[name]:.0f}" for name in ("GFLOP", "GFLOP/s")]
        return [timing.name, _amount(timing.seconds), *work, f"{timing.facts.get('share', 1):.0%}"]

    return _table("what|time|GFLOP|GFLOP/s|share", map(line, record.timings if record else []))


def _slowdowns(settings: Settings, records: dict[str, Record]) -> str:
    native = _records(settings.model_copy(update={"avx2": False}))
    lines = [
        [name, capped.name, capped.video, *map(_amount, pair), f"{pair[1] / pair[0]:.1f}x"]
        for name in records
        if name in native
        for capped in records[name].timings
        if (own := native[name].timing(capped.name, capped.video)) and (pair := (own.seconds, capped.seconds))
    ]
    return _table("group|what|video|uncapped|capped|slower by", lines)


def _timings(records: dict[str, Record]) -> str:
    def line(record: Record, timing: Timing) -> list[str]:
        facts = ", ".join(f"{name}: {value:.3g}" for name, value in timing.facts.items())
        figures = _amount(timing.seconds), _amount((timing.peak or record.peak) / 1e9, "GB")
        return [record.group, timing.name, timing.video, timing.cache, *figures, facts]

    listed = (record for record in records.values() if record.group != "encoders")
    lines = (line(record, timing) for record in listed for timing in record.timings)
    return _table("group|what|video|cache|time|its process's peak|notes", lines)


def _group(record: Record) -> list[str]:
    peak = max([record.peak, *(timing.peak or 0 for timing in record.timings)])
    figures = _amount(record.seconds), _amount(peak / 1e9, "GB")
    return [record.group, record.started, *figures, VERDICTS[record.finished]]


def _amount(value: float | None, unit: str = "s") -> str:
    return "" if value is None else f"{value:.{3 if value < 0.1 else 2 if value < 10 else 1}f} {unit}"


def _table(header: str, lines: Iterable[Sequence[str]]) -> str:
    names, body = header.split("|"), list(lines)
    rows = [names, ["---"] * len(names), *body] if body else []
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
