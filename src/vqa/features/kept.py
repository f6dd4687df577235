"""Arrays that are computed from a video once, and then read from the cache."""

from collections.abc import Callable

import numpy as np
import safetensors.numpy

from vqa.features.store import FeatureStore
from vqa.features.video import video_key
from vqa.media import Footage


def kept(store: FeatureStore, footage: Footage, key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """`key` must change whenever the result would. A damaged file is read each time, so that it warns."""
    video = video_key(footage.fingerprint())
    if content := store.read(video, key):
        return safetensors.numpy.load(content)["array"]
    array = np.ascontiguousarray(compute())
    if not footage.damaged:
        store.write(video, key, safetensors.numpy.save({"array": array}))
    return array
