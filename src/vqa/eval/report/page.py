"""report.html: the tables, then the videos, worst first."""

from collections.abc import Sequence

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from vqa.eval.compare import Comparison
from vqa.eval.glimpses import Glimpses
from vqa.eval.report.cards import make_card
from vqa.eval.report.tables import LEGEND, sheets
from vqa.eval.scores import Results
from vqa.runtime.progress import tracked

# Keeps the page to a few megabytes.
MAX_VIDEOS = 100


def render_page(results: Results, comparisons: Sequence[Comparison], glimpses: Glimpses) -> str:
    first = results.systems[0].name
    videos = [
        (float(score), comparison, index)
        for comparison in comparisons
        for index, score in enumerate(comparison.by_video[first])
    ]
    worst = sorted(videos, key=lambda video: np.nan_to_num(video[0], nan=np.inf))[:MAX_VIDEOS]
    cards = [
        (
            comparison.scores.name,
            None if np.isnan(score) else 100 * score,
            make_card({system: cases[index] for system, cases in comparison.cases.items()}, glimpses),
        )
        for score, comparison, index in tracked(worst, "Drawing the report")
    ]
    templates = Environment(
        loader=PackageLoader("vqa.eval.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        results=results, sheets=sheets(results), legend=LEGEND, cards=cards, videos=len(videos), first=first
    )
