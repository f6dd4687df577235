"""The hybrid with its motion stream spoiled, to show how much of a score is owed to that stream."""

from vqa.adapters.config import find_adapter, read_config
from vqa.api import Model
from vqa.errors import InputError
from vqa.eval.systems.spoiled import CONTROLS
from vqa.features.store import FeatureStore
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.media import Footage
from vqa.runtime.devices import pick


class _Controlled(Hybrid):
    spoiled: type[VideoFeatures]

    def features(self, footage: Footage, store: FeatureStore | None = None) -> VideoFeatures:
        return self.spoiled(footage, self, self.config.sampling, store or FeatureStore())


def load_control(
    control: str, adapter: str | None, device: str | None, model: str | None, encoder: str | None
) -> Model:
    folder = find_adapter(adapter)
    config = read_config(folder)
    if config.encoder is None:
        raise InputError(f"motion={control} needs motion, but the adapter {adapter} reads keyframes alone")
    hybrid = _Controlled(config, folder, pick(device), model, encoder)
    hybrid.spoiled = CONTROLS[control]
    return Model(hybrid)
