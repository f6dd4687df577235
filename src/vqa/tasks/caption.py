"""Say in one sentence what some windows show."""

import re
from collections.abc import Sequence

from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid, spread
from vqa.language.prompts import CAPTION_REQUEST
from vqa.tasks.activity import lively_windows

MAX_WINDOWS = 4
MAX_KEYFRAMES = 2  # As many as training shows; each costs a third of a second.
MAX_TOKENS = 32


def caption(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window]) -> str:
    language = hybrid.language
    prefix = hybrid.prefix(features, spread(lively_windows(windows) or windows, MAX_WINDOWS), MAX_KEYFRAMES)
    (text,) = language.generate([prefix], language.prompts.question(CAPTION_REQUEST), MAX_TOKENS)
    return " ".join(re.split(r"(?<=[.!?])\s", text)[0].split())
