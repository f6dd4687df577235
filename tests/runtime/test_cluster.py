import sys

import pytest

from vqa.errors import InputError
from vqa.runtime.cluster import connected


def test_without_ray_the_advice_installs_from_the_source_folder(monkeypatch):
    """By name, pip would look for this project on PyPI, where it is not."""
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    with pytest.raises(InputError, match=r'pip install "\.\[ray\]"'), connected("127.0.0.1:6379"):
        pass
