"""The groups of measurements. Each is a file with a `run(bench)`, and gets a process to itself."""

from pathlib import Path

from benchmarks.records import read_record

# The slowest come last, so that a run cut short has the most to show.
GROUPS = (
    "ask",
    "search",
    "summarize",
    "stock",
    "cli",
    "script",
    "page",
    "encode",
    "encoders",
    "read",
    "score",
    "minute",
    "long",
    "llama",
)
CORE = ("ask", "search", "summarize", "stock", "encoders")
PRODUCT_IN_PROCESS = ("ask", "search", "summarize", "encode", "minute", "long")
# A peer writes as much as the product did in these.
ANSWERS_FROM = {"stock": ("ask", "search"), "script": ("cli",), "llama": ("ask",)}


def with_prerequisites(chosen: list[str], results: Path) -> list[str]:
    """Return the groups to run, in order: those chosen, and any they need that has not finished before."""
    needed = {group for name in chosen for group in ANSWERS_FROM.get(name, ())}
    missing = {name for name in needed if not ((saved := read_record(results, name)) and saved.finished)}
    return [name for name in GROUPS if name in {*chosen, *missing}]
