"""One group's process: `python -m benchmarks.groups NAME SETTINGS FOLDER`."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.records import read_record
from benchmarks.settings import Settings

name, settings_json, folder = sys.argv[1:]
settings = Settings.model_validate_json(settings_json)
record = read_record(settings.results, name)
assert record, "the runner starts each group's record"
import_module(f"benchmarks.groups.{name}").run(Bench(settings, record, Path(folder)))
