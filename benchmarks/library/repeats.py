"""Compute each distinct input once, so that a repeated reel costs only its first showing. Never timed."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from vqa.features import track
from vqa.hybrid import Hybrid


@contextmanager
def repeats_for_free(hybrid: Hybrid) -> Iterator[None]:
    language, measure, steps = hybrid.language, track._measure_step, {}

    def measure_once(before: Any, after: Any, *rest: Any) -> Any:
        if (key := _digest([before.pixels, after.pixels])) not in steps:
            steps[key] = measure(before, after, *rest)
        return steps[key]

    states_after = _once(language.states_after)
    replacements = [
        (hybrid.tower, "encode", _once(hybrid.tower.encode)),
        (hybrid.motion, "encode", _once(hybrid.motion.encode)),
        (language, "odds_of_yes", _once(language.odds_of_yes)),
        (language, "states_after", lambda *arguments: torch.stack(states_after(*arguments))),
        (track, "_measure_step", measure_once),
    ]
    normalizers = _once(lambda rows, compute=language.log_normalizers: compute(torch.stack(rows)))
    replacements.append((language, "log_normalizers", lambda states: torch.stack(normalizers(states))))
    with ExitStack() as patches:
        for replacement in replacements:
            patches.enter_context(patch.object(*replacement))
        patches.enter_context(patch("vqa.language.model.PREFIX_TOKENS", 100_000))
        yield


def _once(compute: Callable[..., Sequence[Any]]) -> Callable[..., list[Any]]:
    """Wrap a function that gives one result for each item of its first argument."""
    known: dict[tuple[bytes, str], Any] = {}

    def remembering(items: Sequence[Any], *rest: Any) -> list[Any]:
        keys = [(_digest(item), repr(rest)) for item in items]
        if new := {key: item for key, item in zip(keys, items, strict=True) if key not in known}:
            known.update(zip(new, compute(list(new.values()), *rest), strict=True))
        return [known[key] for key in keys]

    return remembering


def _digest(item: Any) -> bytes:
    if isinstance(item, list):
        return hashlib.sha256(b"".join(_digest(part) for part in item if not isinstance(part, int))).digest()
    array = item.float().cpu().numpy() if isinstance(item, torch.Tensor) else item
    return hashlib.sha256(np.ascontiguousarray(array)).digest()
