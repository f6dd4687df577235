"""Each encoder's arithmetic per second, beside that of a plain matrix product in the same number format."""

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
from vqa.runtime.devices import Compute, pick
from vqa.runtime.int8 import Int8Linear

SIDES = (1024, 2048)
RUNS = 3

Job = Callable[[], object]


def run(bench: Bench) -> None:
    default = pick()
    work: dict[str, float] = {}
    # Floats go first: the counter of operations does not know integer products.
    for compute in dict.fromkeys([default.in_floats(), default]):
        best = max((_product(side, compute) for side in SIDES), key=lambda timing: timing.facts["GFLOP/s"])
        bench.keep(best)
        for name, job in _encoders(bench, compute).items():
            work[name] = work.get(name) or _count(job)
            timing = _rate(f"{name}, {compute}", job, work[name])
            timing.facts["share"] = timing.facts["GFLOP/s"] / best.facts["GFLOP/s"]
            bench.keep(timing)


def _encoders(bench: Bench, compute: Compute) -> dict[str, Job]:
    folder = find_adapter(bench.settings.adapter)
    hybrid = Hybrid(read_config(folder), folder, compute)
    sampling, noise = hybrid.config.sampling, partial(np.random.default_rng(0).integers, 256, dtype=np.uint8)
    keyframe = noise(size=(sampling.keyframe_size, sampling.keyframe_size, 3))
    window = noise(size=(sampling.motion_frames, sampling.motion_size, sampling.motion_size, 3))
    jobs: dict[str, Job] = {"vision tower, one keyframe": partial(hybrid.tower.encode, [keyframe])}
    if hybrid.config.encoder:
        jobs["motion encoder, one window"] = partial(hybrid.motion.encode, [window])
    return jobs


def _product(side: int, compute: Compute) -> Timing:
    floats = torch.nn.Linear(side, side, False, compute.device, compute.dtype).requires_grad_(False)
    layer = Int8Linear(floats) if compute.int8 else floats
    # Reading a value makes a GPU finish.
    return _rate(f"matrix product, {compute}", lambda: layer(floats.weight)[0, 0].item(), 2 * side**3 / 1e9)


def _count(job: Job) -> float:
    # The counter does not know the CPU's fused attention.
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        job()
    return counter.get_total_flops() / 1e9


def _rate(name: str, job: Job, work: float) -> Timing:
    seconds = min(repeat(job, number=1, repeat=RUNS))
    return Timing(name=name, seconds=seconds, facts={"GFLOP": work, "GFLOP/s": work / seconds})
