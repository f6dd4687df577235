"""The public face of a folder of videos."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from vqa.curve import check_score
from vqa.errors import InputError
from vqa.features.store import FeatureStore
from vqa.library.catalog import Catalog
from vqa.library.recording import NamePattern, Period
from vqa.library.results import Estimate, Indexed, Search
from vqa.runtime.cluster import connected

if TYPE_CHECKING:
    from vqa.api import Model


class Library:
    """The videos under a folder. Its index is kept in the cache, and nothing is written to the folder.

    `model` may be a function that loads one, which is called only once the arguments have been checked.
    """

    def __init__(
        self, folder: str | os.PathLike[str], model: Model | Callable[[], Model] | None = None
    ) -> None:
        self.folder = Path(folder)
        self._model = model
        self._catalog = Catalog(Path(os.path.realpath(folder)))

    def index(
        self,
        *,
        name_pattern: str | None = None,
        ray: str | None = None,
        gpus: bool | None = None,
        on_estimate: Callable[[Estimate], None] | None = None,
    ) -> Indexed:
        """Encode each video that is new or changed. `on_estimate` is called first, and may raise to stop.

        `name_pattern` reads recording times from file names, and is remembered. `ray` is the address of
        a cluster, whose GPUs are used if it has any, unless `gpus` says otherwise.
        """
        self._check_folder()
        if name_pattern:
            NamePattern(name_pattern)
        with self._catalog.locked(), connected(ray, gpus) if ray else nullcontext() as cluster:
            from vqa.library.indexing import Indexing

            indexing = Indexing(self.folder, self._catalog, self._loaded(), cluster)
            if on_estimate:
                on_estimate(indexing.estimate)
            self._catalog.create()
            if name_pattern is not None:
                self._catalog.remember_name_pattern(name_pattern)
            return indexing.run()

    def search(
        self,
        query: str,
        min_score: float | None = None,
        *,
        since: str | date | None = None,
        until: str | date | None = None,
        name_pattern: str | None = None,
        top: int | None = None,
        exhaustive: bool = False,
    ) -> Search:
        """Return every moment that shows `query`, best first, and all that could not be searched.

        With `top` it stops once it has so many. It may run while the folder is being indexed.
        """
        check_score(min_score)
        if top is not None and not (isinstance(top, int) and top > 0):
            raise InputError(f"top is {top!r}; it must be a whole number from 1")
        period, catalog = Period.typed(since, until), self._nearest_catalog()
        pattern = catalog.name_pattern if name_pattern is None else name_pattern
        names = NamePattern(pattern) if pattern else None

        from vqa.api import checked_text
        from vqa.library.searching import search
        from vqa.tasks.shortlist import Effort

        text, effort = checked_text(query, "query").strip(), Effort(exhaustive, min_score, top)
        return search(self.folder, catalog, self._loaded().hybrid, text, period, names, effort)

    def forget(self) -> None:
        """Delete the index and its features. The folder itself need no longer exist."""
        if not self._catalog.exists():
            raise InputError(f"{self.folder} is not an indexed folder; `vqa cache` lists those")
        with self._catalog.locked():
            self._catalog.delete()
            FeatureStore(owner=self._catalog.name).drop()

    def _check_folder(self) -> None:
        try:
            os.scandir(self.folder).close()
        except OSError as error:
            raise InputError(f"cannot read the folder {self.folder}: {error.strerror}") from error

    def _nearest_catalog(self) -> Catalog:
        self._check_folder()
        for catalog in (self._catalog, *map(Catalog, self._catalog.root.parents)):
            if catalog.exists():
                return catalog
        raise InputError(f"{self.folder} is not indexed yet: run `vqa index` on it first")

    def _loaded(self) -> Model:
        from vqa.api import default_model

        if self._model is None or callable(self._model):
            self._model = (self._model or default_model)()
        return self._model
