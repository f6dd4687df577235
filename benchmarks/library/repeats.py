"""Compute each distinct input once, so that a repeated reel costs only its first showing."""

import hashlib
import shelve
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from vqa.features import track
from vqa.hybrid import Hybrid


@contextmanager
def repeats_for_free(hybrid: Hybrid, shelf: Path) -> Iterator[None]:
    """Nothing that is kept in `shelf` depends on the adapter's weights."""
    language, measure, steps = hybrid.language, track._measure_step, {}

    def measure_once(before: Any, after: Any, *rest: Any) -> Any:
        if (key := _digest([before.pixels, after.pixels])) not in steps:
            steps[key] = measure(before, after, *rest)
        return steps[key]

    with shelve.open(shelf) as known, ExitStack() as patches:

        def once(owner: Any, name: str, join: Callable[[list[Any]], Any] = list) -> None:
            """Wrap a method that gives one result for each item of its first argument."""
            compute = getattr(owner, name)

            def remembering(items: Sequence[Any], *rest: Any) -> Any:
                keys = [f"{name} {_digest(item).hex()} {rest}" for item in items]
                if new := {key: item for key, item in zip(keys, items, strict=True) if key not in known}:
                    fresh = torch.stack([*new.values()]) if torch.is_tensor(items) else [*new.values()]
                    known.update(zip(new, compute(fresh, *rest), strict=True))
                return join([known[key] for key in keys])

            patches.enter_context(patch.object(owner, name, remembering))

        once(hybrid.tower, "encode")
        once(hybrid.motion, "encode")
        once(language, "states_after", torch.stack)
        once(language, "log_normalizers", torch.stack)
        patches.enter_context(patch.object(track, "_measure_step", measure_once))
        yield


def _digest(item: Any) -> bytes:
    if isinstance(item, list):
        return hashlib.sha256(b"".join(_digest(part) for part in item if not isinstance(part, int))).digest()
    array = item.float().cpu().numpy() if isinstance(item, torch.Tensor) else item
    return hashlib.sha256(np.ascontiguousarray(array)).digest()
