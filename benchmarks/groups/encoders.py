"""Each encoder's arithmetic per second, beside that of a plain matrix product."""

from collections.abc import Callable
from functools import partial
from timeit import repeat

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.bench import Bench
from benchmarks.records import Timing
from vqa.adapters.config import find_adapter, read_config
from vqa.hybrid import Hybrid
from vqa.runtime.devices import pick

SIDES = (1024, 2048)
RUNS = 4


def run(bench: Bench) -> None:
    folder, compute = find_adapter(bench.settings.adapter), pick()
    hybrid = Hybrid(read_config(folder), folder, compute)
    squares = [torch.randn(side, side).to(compute.device, compute.dtype) for side in SIDES]
    products = [_rate(f"matrix product, {compute}", partial(_multiply, square)) for square in squares]
    best = max(products, key=lambda timing: timing.facts["GFLOP/s"])
    bench.keep(best)

    sampling, noise = hybrid.config.sampling, partial(np.random.default_rng(0).integers, 256, dtype=np.uint8)
    keyframe = noise(size=(sampling.keyframe_size, sampling.keyframe_size, 3))
    window = noise(size=(sampling.motion_frames, sampling.motion_size, sampling.motion_size, 3))
    jobs: dict[str, Callable[[], object]] = {
        "vision tower, one keyframe": partial(hybrid.tower.encode, [keyframe])
    }
    if hybrid.config.encoder:
        jobs["motion encoder, one window"] = partial(hybrid.motion.encode, [window])
    for name, job in jobs.items():
        timing = _rate(name, job)
        timing.facts["share"] = timing.facts["GFLOP/s"] / best.facts["GFLOP/s"]
        bench.keep(timing)


def _multiply(square: torch.Tensor) -> float:
    # Reading a value makes a GPU finish.
    return torch.nn.functional.linear(square, square)[0, 0].item()


def _rate(name: str, job: Callable[[], object]) -> Timing:
    # The counter does not know the CPU's fused attention.
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        job()
    work, seconds = counter.get_total_flops() / 1e9, min(repeat(job, number=1, repeat=RUNS))
    return Timing(name=name, seconds=seconds, facts={"GFLOP": work, "GFLOP/s": work / seconds})
