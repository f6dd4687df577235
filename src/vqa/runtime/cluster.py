"""Run one function over many items on a Ray cluster."""

import logging
import os
import pickle
import socket
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from vqa.errors import InputError, VqaError, VqaWarning, first_line

CORES = 2  # A worker's share: with its 4 GB of weights, what a usual machine has for two cores.
GPU_SHARE = 0.25  # Decoding is slower than a GPU, so several workers feed one.
RETRIES = 3
_CONNECT_SECONDS = 5


class WorkerLost(VqaError):
    """Every worker that took an item died."""


class Cluster:
    """With `gpus` the work goes to GPUs alone."""

    def __init__(self, ray: Any, gpus: bool | None) -> None:
        self._ray = ray
        has_gpus = "GPU" in ray.cluster_resources()
        if gpus and not has_gpus:
            raise InputError("the Ray cluster has no GPU; leave out the device, or name cpu")
        self.gpus = has_gpus if gpus is None else gpus
        most_cores = max(node["Resources"].get("CPU", 0) for node in ray.nodes())
        self._cores = 1 if self.gpus else min(CORES, most_cores or CORES)

    @property
    def workers(self) -> int:
        """How many items the cluster can work on at once, as it is now."""
        total = self._ray.cluster_resources()
        by_cores = total.get("CPU", 0) / self._cores
        return max(1, int(min(by_cores, total.get("GPU", 0) / GPU_SHARE) if self.gpus else by_cores))

    def map[Item, Result](
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | VqaError]]:
        """Yield each item as it is done, with its result or its refusal.

        A worker keeps its copy of `work` between items, and so what that has loaded.
        """
        ray = self._ray
        # Ray would otherwise end a GPU worker after each item.
        task = ray.remote(
            num_cpus=self._cores, num_gpus=GPU_SHARE * self.gpus, max_retries=RETRIES, max_calls=0
        )(_run)
        pickled, waiting = pickle.dumps(work), iter(items)
        running: dict[Any, Item] = {}
        while True:
            # Enough to keep every worker busy and to let the cluster grow, but results cannot pile up.
            for item in islice(waiting, max(0, 2 * self.workers - len(running))):
                running[task.remote(pickled, item)] = item
            if not running:
                return
            (done,), _ = ray.wait(list(running))
            yield running.pop(done), self._outcome(done)

    def _outcome(self, task: Any) -> Any:
        errors = self._ray.exceptions
        try:
            outcome, warned = self._ray.get(task)
        except (
            errors.WorkerCrashedError,
            errors.NodeDiedError,
            errors.LocalRayletDiedError,
            errors.ObjectLostError,
            errors.OutOfMemoryError,
        ):
            return WorkerLost(f"its Ray worker died {RETRIES + 1} times; is it short of memory?")
        except errors.RaySystemError as error:
            raise InputError(
                f"the Ray cluster failed ({first_line(error)}); has it this motion-vqa installed?"
            ) from error
        for warning in warned:
            warnings.warn(warning, stacklevel=1)
        return outcome


@contextmanager
def connected(address: str, gpus: bool | None = None) -> Iterator[Cluster]:
    """Join a running cluster. A program that is already connected stays so."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError as error:
        raise InputError('--ray needs Ray: in the motion-vqa source folder, pip install ".[ray]"') from error
    if ray.is_initialized():
        yield Cluster(ray, gpus)
        return
    try:
        _check_listening(address)
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or first_line(error)
        raise InputError(f"cannot join a Ray cluster at {address}: {cause}") from error
    try:
        yield Cluster(ray, gpus)
    finally:
        ray.shutdown()


def _check_listening(address: str) -> None:
    """Ray retries a dead address for minutes, and for "local" it would open a new cluster to the network."""
    if address != "auto":
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError("give HOST:PORT as `ray start` printed it, or auto")
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Any:
    return pickle.loads(pickled)


def _run(pickled: bytes, item: Any) -> tuple[Any, list[Warning | str]]:
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", VqaWarning)
        try:
            outcome = _unpickled(pickled)(item)
        except VqaError as error:
            outcome = error
    return outcome, [warning.message for warning in warned if issubclass(warning.category, VqaWarning)]
