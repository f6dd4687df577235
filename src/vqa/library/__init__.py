"""Index a folder of videos, and search it."""

from vqa.library.folder import Library
from vqa.library.recording import Recorded
from vqa.library.report import save_report
from vqa.library.results import Estimate, Gap, Hit, Indexed, Search

__all__ = ["Estimate", "Gap", "Hit", "Indexed", "Library", "Recorded", "Search", "save_report"]
