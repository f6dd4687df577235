"""Lay results out once, for the terminal, Markdown and the page."""

from dataclasses import dataclass
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from vqa.eval.scores import Difference, Figure, Results, Row, SetScores
from vqa.export.escaping import markdown_label, one_line

LEGEND = (
    "Figures are percentages unless the name says otherwise; CIDEr and similarity are times 100. "
    "Brackets hold 95% intervals, bootstrapped by video. ↓ marks a figure where lower is better, "
    "and * a paired difference whose interval excludes 0, on six videos or more."
)
_NOTHING = "-"


@dataclass(frozen=True)
class Cell:
    """`verdict` is "win" or "loss" for a clear difference, from the first system's side."""

    value: str
    detail: str = ""
    verdict: str = ""

    def __str__(self) -> str:
        return f"{self.value} {self.detail}".strip()


@dataclass(frozen=True)
class Line:
    task: str
    metric: str
    n: str
    figures: list[Cell]
    differences: list[Cell]


@dataclass(frozen=True)
class Sheet:
    """One set's table. The first system is compared with each of the others."""

    title: str
    systems: list[str]
    versus: list[str]
    lines: list[Line]
    notes: list[str]


def sheets(results: Results) -> list[Sheet]:
    strays = [
        f"{system.name}: predictions that match no label: {count}."
        for system in results.systems
        if (count := system.settings.get("unmatched predictions"))
    ]
    return [_sheet(scores, [system.name for system in results.systems], strays) for scores in results.sets]


def _sheet(scores: SetScores, systems: list[str], notes: list[str]) -> Sheet:
    title = f"{scores.name}: {scores.videos} video{'s' * (scores.videos != 1)}"
    versus = [f"{systems[0]} minus {other}" for other in systems[1:]]
    return Sheet(title, systems, versus, [_line(row, systems) for row in scores.rows], scores.notes + notes)


def _line(row: Row, systems: list[str]) -> Line:
    sizes = {figure.n for figure in row.figures.values()}
    shared = len(sizes) == 1
    gaps = {gap.baseline: gap for gap in row.differences if gap.system == systems[0]}
    return Line(
        row.task,
        row.metric + " ↓" * (row.better == "lower"),
        str(sizes.pop()) if shared else "",
        [_figure_cell(row.figures.get(system), with_n=not shared) for system in systems],
        [_difference_cell(gaps.get(system), row.better) for system in systems[1:]],
    )


def _bracket(interval: tuple[float, float] | None) -> str:
    if interval is None:
        return ""
    low, high = interval
    digits = 2 if 0 < max(abs(low), abs(high)) < 2 else 1
    return f"[{low:z.{digits}f}, {high:z.{digits}f}]"


def _figure_cell(figure: Figure | None, with_n: bool) -> Cell:
    if figure is None:
        return Cell(_NOTHING)
    return Cell(f"{figure.value:.2f}", (_bracket(figure.interval) + f" n={figure.n}" * with_n).strip())


def _difference_cell(gap: Difference | None, better: str) -> Cell:
    if gap is None:
        return Cell(_NOTHING)
    verdict = ""
    if gap.is_clear and better != "neither":
        verdict = "win" if (gap.value > 0) == (better == "higher") else "loss"
    return Cell(f"{gap.value:+z.2f}" + "*" * gap.is_clear, _bracket(gap.interval), verdict)


def print_tables(results: Results, console: Console) -> None:
    """Print the differences apart from the figures, so that each table fits a terminal."""
    for sheet in sheets(results):
        console.print(Text(one_line(sheet.title), "bold"))
        console.print(_terminal_table(sheet.systems, [(line, line.figures) for line in sheet.lines]))
        compared = [line for line in sheet.lines if any(cell.value != _NOTHING for cell in line.differences)]
        if compared:
            console.print(_terminal_table(sheet.versus, [(line, line.differences) for line in compared]))
        for note in sheet.notes:
            console.print(Text(one_line(note), "yellow"), soft_wrap=True)
        console.print()
    console.print(Text(LEGEND, "dim"))


def _terminal_table(columns: list[str], lines: list[tuple[Line, list[Cell]]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(overflow="fold")
    for column in ("n", *columns):
        table.add_column(Text(one_line(column)), justify="right", overflow="fold")
    for task, group in groupby(lines, key=lambda pair: pair[0].task):
        table.add_row(Text(task, "bold"))
        for line, cells in group:
            styles = [{"win": "green", "loss": "red"}.get(cell.verdict, "") for cell in cells]
            # Without its space, an interval wraps whole.
            shown = [
                Text.assemble((cell.value, style), (f" {cell.detail}".rstrip().replace(", ", ","), "dim"))
                for cell, style in zip(cells, styles, strict=True)
            ]
            table.add_row(Text(one_line(line.metric)), line.n, *shown)
    return table


def render_markdown(results: Results) -> str:
    parts = []
    for sheet in sheets(results):
        header = ["task", "metric", "n", *sheet.systems, *sheet.versus]
        rows = [_markdown_row(header), "|---|---|" + "--:|" * (len(header) - 2)]
        for line in sheet.lines:
            cells = " | ".join(str(cell).replace("*", r"\*") for cell in (*line.figures, *line.differences))
            rows.append(f"{_markdown_row([line.task, line.metric, line.n])} {cells} |")
        parts += [f"## {markdown_label(sheet.title)}", "\n".join(rows)]
        parts.append("\n".join(f"- {markdown_label(note)}" for note in sheet.notes))
    times = "; ".join(f"{system.name} {system.seconds:.0f} s" for system in results.systems if system.seconds)
    parts += [markdown_label(LEGEND), times and f"Time spent predicting: {markdown_label(times)}."]
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_row(cells: list[str]) -> str:
    return f"| {' | '.join(map(markdown_label, cells))} |"
