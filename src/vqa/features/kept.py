"""Arrays that are computed from a video once, and then read from the cache."""

from collections.abc import Callable

import numpy as np
import safetensors.numpy

from vqa.features.store import FeatureStore, video_key
from vqa.media import Footage


def kept(
    store: FeatureStore, footage: Footage, key: str, compute: Callable[[], np.ndarray], decodes: bool = True
) -> np.ndarray:
    """`key` must change whenever the result would.

    What `decodes` a damaged file is computed each time, so that it warns.
    """
    video = video_key(footage.fingerprint())
    if content := store.read(video, key):
        return safetensors.numpy.load(content)["array"]
    array = np.ascontiguousarray(compute())
    if not (decodes and footage.damaged):
        store.write(video, key, safetensors.numpy.save({"array": array}))
    return array
