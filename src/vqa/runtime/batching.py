"""Feed a model in batches that fill its device, and shrink them when it runs out of memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

import torch

from vqa.runtime.devices import OutOfMemory, device_memory

# One window or keyframe already fills a CPU, and is then encoded the same whatever its neighbours.
_ENCODER_BATCH = {"cuda": 32, "mps": 4}


def encoder_batch(device: torch.device) -> int:
    return _ENCODER_BATCH.get(device.type, 1)


def in_batches[Item, Result](
    items: Iterable[Item], run: Callable[[list[Item]], Sequence[Result]], size: int
) -> Iterator[Result]:
    """Yield one result per item, in order, reading no more than a batch ahead."""
    source = iter(items)
    waiting: list[Item] = []
    while waiting := waiting + list(islice(source, max(0, size - len(waiting)))):
        batch = waiting[:size]
        try:
            with device_memory():
                results = run(batch)
        except OutOfMemory:
            if len(batch) == 1:
                raise
            size = len(batch) // 2
            continue
        del waiting[: len(batch)]
        yield from results
