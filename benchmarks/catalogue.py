"""The videos: a few that between them cover every length, size and kind."""

from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.settings import Settings


@dataclass(frozen=True)
class Clip:
    name: str
    seconds: float
    height: int
    fps: int
    busy: bool = True

    @property
    def size(self) -> tuple[int, int]:
        return round(self.height * 8 / 9) * 2, self.height

    def scaled(self, settings: Settings) -> Clip:
        if not settings.quick:
            return self
        return replace(self, seconds=max(2, self.seconds / 30), height=self.height // 20 * 2, fps=8)

    def path(self, settings: Settings) -> Path:
        return settings.videos / f"{self.name.replace(' ', '-')}.mp4"


SHORT = Clip("busy 5s 480p", 5, 480, 24)
SHORT_4K = Clip("busy 5s 4K", 5, 2160, 12)
MAIN = Clip("busy 30s 720p", 30, 720, 24)
MINUTE = Clip("busy 1min 240p", 60, 240, 16)
LONG = Clip("busy 10min 240p", 600, 240, 16)
STILL = Clip("still 30s 1080p", 30, 1080, 24, busy=False)
STILL_LONG = Clip("still 10min 480p", 600, 480, 8, busy=False)
CLIPS = (SHORT, SHORT_4K, MAIN, MINUTE, LONG, STILL, STILL_LONG)
