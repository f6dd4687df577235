"""Benchmarks made from real labelled clips. Each function writes a labels file, with any videos beside it."""

from vqa.eval.suites.naming import write_naming
from vqa.eval.suites.pairs import write_pairs
from vqa.eval.suites.spliced import write_spliced

__all__ = ["write_naming", "write_pairs", "write_spliced"]
