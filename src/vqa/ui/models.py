"""The models behind the page. They load in the background, because importing torch takes seconds."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import TYPE_CHECKING

import vqa

if TYPE_CHECKING:
    from vqa.eval import System

_CHECK_EVERY = 0.1  # Seconds.


class Models:
    """`load` makes the hybrid, and `baseline` the plain VLM that it is compared with."""

    def __init__(self, load: Callable[[], vqa.Model], baseline: Callable[[], System]) -> None:
        self._load = load
        self.baseline = baseline
        self._loading: Future[vqa.Model] | None = None
        self._lock = threading.Lock()

    @classmethod
    def named(
        cls,
        adapter: str | None = None,
        device: str | None = None,
        model: str | None = None,
        encoder: str | None = None,
    ) -> Models:
        """Take the arguments of `vqa.load`."""
        return cls(lambda: vqa.load(adapter, device, model, encoder), partial(_plain_vlm, model, device))

    def start(self) -> Future[vqa.Model]:
        """Begin to load, unless that is under way or done. A load that failed is tried again."""
        with self._lock:
            if self._loading is None or (self._loading.done() and self._loading.exception()):
                self._loading = Future()
                threading.Thread(target=self._fill, args=[self._loading], daemon=True).start()
            return self._loading

    def hybrid(self, while_waiting: Callable[[], None] = lambda: None) -> vqa.Model:
        """Return the loaded model. `while_waiting` may raise to give up."""
        loading = self.start()
        while wait([loading], _CHECK_EVERY).not_done:
            while_waiting()
        return loading.result()

    def _fill(self, loading: Future[vqa.Model]) -> None:
        try:
            model = self._load()
            model.warm_up()
            loading.set_result(model)
        except Exception as error:
            loading.set_exception(error)


def _plain_vlm(model: str | None, device: str | None) -> System:
    from vqa.eval.systems import make_system

    settings = {"model": model, "device": device}
    return make_system("vlm" + "".join(f":{name}={value}" for name, value in settings.items() if value))
