"""Where the product keeps its files."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """Return the folder for what can be made again. It may not exist yet."""
    chosen = os.environ.get("VQA_CACHE_DIR")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("motion-vqa", appauthor=False)
    )
