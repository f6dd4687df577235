"""Bring a folder's catalog up to date."""

from collections.abc import Iterator
from pathlib import Path

import torch

from vqa.api import Model
from vqa.errors import ModelError, OutputError, VideoError, VqaError
from vqa.features.plan import CHUNK_SECONDS
from vqa.features.store import FeatureStore, video_key
from vqa.library.catalog import Catalog, Record
from vqa.library.encoding import Encoding, RemoteEncoder, encode_video
from vqa.library.estimate import estimate
from vqa.library.results import Estimate, Gap, Indexed
from vqa.library.survey import survey
from vqa.runtime.cluster import CORES, Cluster, WorkerLost
from vqa.runtime.progress import tracked
from vqa.tasks.sketch import model_name


class Indexing:
    """One run. Making it surveys the folder and changes nothing; hold the catalog's lock."""

    def __init__(self, folder: Path, catalog: Catalog, model: Model, cluster: Cluster | None) -> None:
        self._folder, self._catalog, self._model, self._cluster = folder, catalog, model, cluster
        self._store = FeatureStore(owner=catalog.name)
        self._model_name = model_name(model.hybrid)
        self._before = catalog.records()
        self._found = found = survey(catalog.root, Path(), self._before)
        self._done = {
            path: record for path, record in found.known.items() if record.model == self._model_name
        }
        # A file that could not be read is tried again, as the cause may have passed.
        again = {path: record.marks for path, record in found.known.items() if path not in self._done}
        self._waiting = dict(sorted((found.new | found.changed | again).items()))
        self.estimate = self._estimate()

    def run(self) -> Indexed:
        least, free = self.estimate.bytes[0], self.estimate.free_bytes
        if least > free:
            raise OutputError(
                f"{self._folder} needs at least {least / 1e9:.1f} GB, and the cache's disk has "
                f"{free / 1e9:.1f} GB free; VQA_CACHE_DIR moves it"
            )
        found, catalog = self._found, self._catalog
        catalog.put(
            {path: record for path, record in found.known.items() if self._before.get(path) != record}
        )
        renamed = set(found.moved.values()) - found.known.keys()
        catalog.remove([*found.deleted, *found.changed, *renamed])

        encoded = [path for path, outcome in self._outcomes() if self._keep(path, outcome)]
        records = catalog.records()
        catalog.prune()
        # Features that are no longer needed are left to the cap, as a disk may only have been unplugged.
        self._store.unpin(keep=(video_key(record.fingerprint) for record in records.values()))
        gaps = [Gap(self._folder / path, reason) for path, reason in found.blocked.items()]
        gaps += [gap for path in sorted(records) for gap in records[path].gaps(self._folder / path)]
        unchanged = [path for path in self._done if path not in found.moved]
        paths = encoded, unchanged, found.changed, found.moved, found.deleted
        encoded, unchanged, changed, moved, deleted = (
            sorted(self._folder / p for p in some) for some in paths
        )
        return Indexed(encoded, unchanged, changed, moved, deleted, gaps)

    def _estimate(self) -> Estimate:
        if cluster := self._cluster:
            workers, cores = cluster.workers, None if cluster.gpus else CORES
        else:
            workers, cores = (
                1,
                torch.get_num_threads() if self._model.hybrid.compute.device.type == "cpu" else None,
            )
        return estimate(
            [self._catalog.root / path for path in self._waiting], len(self._done), workers, cores
        )

    def _outcomes(self) -> Iterator[tuple[Path, Encoding | VqaError]]:
        root = self._catalog.root
        files = [root / path for path in self._waiting]
        if self._cluster:
            load = self._model.loader("cuda" if self._cluster.gpus else "cpu")
            outcomes = self._cluster.map(RemoteEncoder(load), files)
        else:
            outcomes = ((file, self._encode(file)) for file in files)
        # A count of long files would stand still for hours, so each of those shows its own progress.
        if self._cluster or self.estimate.footage_seconds < 4 * CHUNK_SECONDS * len(files):
            outcomes = tracked(outcomes, "Indexing", len(files))
        return ((file.relative_to(root), outcome) for file, outcome in outcomes)

    def _encode(self, file: Path) -> Encoding | VqaError:
        try:
            return encode_video(self._model, file, self._store)
        except VideoError as error:
            return error

    def _keep(self, path: Path, outcome: Encoding | VqaError) -> bool:
        """Record what became of a file, and say whether it was encoded."""
        if isinstance(outcome, VideoError | WorkerLost):
            cause = str(outcome).replace(str(self._catalog.root / path), path.name)
            cause = cause.replace(path.name, "it")  # Every list shows the name beside it.
            self._catalog.put({path: Record(self._waiting[path], error=cause)})
            return False
        if isinstance(outcome, VqaError):
            raise outcome
        if outcome.record.model != self._model_name:
            raise ModelError(
                "the cluster's workers have other models or another motion-vqa than this machine"
            )
        for (video, key), content in outcome.entries.items():
            self._store.write(video, key, content)
        self._catalog.put({path: outcome.record}, {outcome.record.sketch_name: outcome.sketch})
        return True
