"""Arrays that are computed from a video once, and then read from the cache."""

from collections.abc import Callable

import numpy as np
import safetensors.numpy

from vqa.features.store import FeatureStore
from vqa.media import Footage


def kept(store: FeatureStore, footage: Footage, key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """`key` must change whenever the result would. A damaged file is read each time, so that it warns."""
    if content := store.read(footage.fingerprint(), key):
        return safetensors.numpy.load(content)["array"]
    array = np.ascontiguousarray(compute())
    if not footage.damaged:
        store.write(footage.fingerprint(), key, safetensors.numpy.save({"array": array}))
    return array
