"""Run a group in a fresh process with an empty feature cache."""

import os
import subprocess
import sys
import tempfile
import time
from datetime import datetime

from benchmarks.memory import PeakMemory
from benchmarks.records import Record, read_record
from benchmarks.settings import Settings

AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}


def run_group(name: str, settings: Settings) -> bool:
    """Return whether it finished. If not, what it had measured is kept."""
    print(name, file=sys.stderr)
    record = Record(group=name, started=datetime.now().isoformat(" ", "seconds"))
    record.save(settings.results)
    command = [sys.executable, "-m", "benchmarks.groups", name, settings.model_dump_json()]
    with tempfile.TemporaryDirectory(dir=settings.scratch) as folder:
        private = {"VQA_CACHE_DIR": f"{folder}/cache", "VQA_DATA_DIR": f"{folder}/data"}
        environment = os.environ | private | (AVX2 if settings.avx2 else {})
        start = time.perf_counter()
        with subprocess.Popen([*command, folder], env=environment, stdout=sys.stderr) as process:
            peak = PeakMemory(process.pid)
            process.wait()
        seconds = time.perf_counter() - start
    record = read_record(settings.results, name) or record
    record.seconds, record.peak, record.finished = seconds, peak.bytes, process.returncode == 0
    record.save(settings.results)
    return record.finished
