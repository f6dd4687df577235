"""Hold the measurements against the targets."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.catalogue import LONG, MAIN, MINUTE, SHORT, SHORT_4K, STILL, STILL_LONG, Clip
from benchmarks.groups import PRODUCT_IN_PROCESS
from benchmarks.groups.read import PATTERNS
from benchmarks.records import Record, Timing

FIRST_ANSWERS = {"first answer, general": "ask", "first answer, names a thing": "search"}
FOLLOW_UPS = {
    "follow-up, general": "ask",
    "follow-up, names a thing": "search",
    "follow-up, first to name a thing": "ask",
}


@dataclass(frozen=True)
class Row:
    """With a `peer`, the target is a ratio: how many times faster, or if `ceiling` how many times as much."""

    what: str
    ours: float | None
    target: float | None
    peer: float | None = None
    against: str = ""
    ceiling: bool = False
    unit: str = "s"

    @property
    def value(self) -> float | None:
        if self.ours is None or not self.against:
            return self.ours
        if self.peer is None:
            return None
        return self.ours / self.peer if self.ceiling else self.peer / self.ours

    @property
    def met(self) -> bool | None:
        if self.value is None or self.target is None:
            return None
        return self.value <= self.target if self.ceiling else self.value >= self.target


@dataclass(frozen=True)
class Targets:
    records: dict[str, Record]

    def rows(self) -> list[Row]:
        return [*self._answers(), *self._timelines(), *self._videos(), *self._limits(), *self._least()]

    def _answers(self) -> Iterator[Row]:
        for name, group in FIRST_ANSWERS.items():
            yield self._against_stock(group, name, 4)
        yield self._against_stock("ask", "first answer, general", None, SHORT)
        if llama := self._seconds("llama", "first answer, general", SHORT):
            ours = self._seconds("ask", "first answer, general", SHORT)
            yield Row(f"first answer, general ({SHORT.name})", ours, None, llama, "llama.cpp, with loading")
        for name, group in (FOLLOW_UPS | {"find": "search"}).items():
            yield self._against_stock(group, name, 20)
            ours, kept = self._seconds(group, name), self._seconds("stock", f"{name}, prefix kept")
            yield Row(f"{name} ({MAIN.name})", ours, None, kept, "stock VLM, prefix kept")
        ours, stock = self._seconds("search", "first find"), self._seconds("stock", "find")
        yield Row(f"first find, after two questions ({MAIN.name})", ours, 20, stock, "stock VLM")
        ours, script = self._seconds("cli", "second vqa ask"), self._seconds("script", "stock script")
        yield Row(f"second `vqa ask`, new process ({MAIN.name})", ours, 4, script, "stock script")

    def _timelines(self) -> Iterator[Row]:
        yield self._against_stock("summarize", "summarize", 3, against="`vlm` baseline")
        for clip in (MAIN, STILL):
            yield self._against_playing("summarize", "summarize", clip, 1)

    def _videos(self) -> Iterator[Row]:
        for group, clip in [
            *(("encode", clip) for clip in (MAIN, SHORT_4K)),
            ("long", LONG),
            *(("encode", clip) for clip in (STILL, STILL_LONG)),
        ]:
            yield self._against_playing(group, "encode", clip, 4 if clip.busy else 20)
        for name, (clip, _, _) in PATTERNS.items():
            ours, decord = (self._seconds("read", reader, clip) for reader in (name, f"{name}, decord"))
            yield Row(f"read {name} ({clip.name})", ours, 1, decord, "decord")
        long, minute = self._seconds("long", "encode", LONG), self._seconds("minute", "encode", MINUTE)
        yield Row("10x longer: time to encode", long, 10, minute, MINUTE.name, ceiling=True)
        yield Row(
            "10x longer: memory", self._peak("long"), 1.2, self._peak("minute"), MINUTE.name, True, "GB"
        )

    def _limits(self) -> Iterator[Row]:
        encoders = self.records.get("encoders")
        without_bf16 = encoders and not any(timing.name.endswith("bfloat16") for timing in encoders.timings)
        yield Row("peak memory", self._product_peak(), 5 if without_bf16 else 3, ceiling=True, unit="GB")
        yield Row("`vqa --help`", self._seconds("cli", "vqa --help", None), 0.5, ceiling=True)
        yield Row(f"`vqa info` ({SHORT.name})", self._seconds("cli", "vqa info", SHORT), 0.5, ceiling=True)

    def _least(self) -> Iterator[Row]:
        """The floor, whatever becomes of the targets."""
        for name, group in FIRST_ANSWERS.items():
            yield self._against_stock(group, name, 2, prefix="floor: ")
        for name, group in FOLLOW_UPS.items():
            yield self._against_stock(group, name, 5, prefix="floor: ")
        yield Row("floor: peak memory", self._product_peak(), 5, ceiling=True, unit="GB")

    def _against_stock(
        self,
        group: str,
        name: str,
        target: float | None,
        clip: Clip = MAIN,
        against: str = "stock VLM",
        prefix: str = "",
    ) -> Row:
        ours, stock = self._seconds(group, name, clip), self._seconds("stock", name, clip)
        return Row(f"{prefix}{name} ({clip.name})", ours, target, stock, against)

    def _against_playing(self, group: str, name: str, clip: Clip, target: float) -> Row:
        timing = self._timing(group, name, clip)
        plays = timing.plays if timing else None
        return Row(f"{name} ({clip.name})", self._seconds(group, name, clip), target, plays, "playing it")

    def _timing(self, group: str, name: str, clip: Clip | None) -> Timing | None:
        record = self.records.get(group)
        return record.timing(name, clip.name if clip else None) if record else None

    def _seconds(self, group: str, name: str, clip: Clip | None = MAIN) -> float | None:
        timing = self._timing(group, name, clip)
        return timing.seconds if timing else None

    def _peak(self, group: str) -> float | None:
        record = self.records.get(group)
        return record.peak / 1e9 if record and record.finished else None

    def _product_peak(self) -> float | None:
        peaks = [record.peak for name, record in self.records.items() if name in PRODUCT_IN_PROCESS]
        for name in self.records.keys() & {"cli", "page"}:
            peaks += [timing.peak for timing in self.records[name].timings if timing.peak]
        return max(peaks) / 1e9 if peaks else None
