"""Python: ten busy minutes."""

from benchmarks.bench import Bench
from benchmarks.catalogue import LONG
from benchmarks.groups import minute


def run(bench: Bench) -> None:
    minute.run(bench, LONG)
