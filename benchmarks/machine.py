"""The machine and the software that a run measured."""

import platform
import re
from importlib.metadata import distributions
from pathlib import Path

import psutil

PACKAGES = ("motion-vqa", "torch", "transformers", "av", "decord", "gradio")
CPU_INFO = Path("/proc/cpuinfo")


def describe_machine() -> dict[str, str]:
    names = re.findall(r"model name\s*: (.*)", CPU_INFO.read_text()) if CPU_INFO.exists() else []
    versions = {package.name: package.version for package in distributions() if package.name in PACKAGES}
    processor = names[0] if names else platform.processor()
    return {
        "processor": f"{processor}, {psutil.cpu_count(logical=False)} cores",
        "memory": f"{psutil.virtual_memory().total / 1e9:.0f} GB",
        "system": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        "packages": ", ".join(f"{name} {versions[name]}" for name in PACKAGES if name in versions),
    }
