"""The systems that come with `vqa eval`, and the way to name them."""

from vqa.eval.systems.spec import SYSTEM_NAMES, make_system

__all__ = ["SYSTEM_NAMES", "make_system"]
