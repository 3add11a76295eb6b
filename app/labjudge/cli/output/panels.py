"""Drawings and streams laid out side by side in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from labjudge.domain.figures import Shape
from labjudge.domain.marks import Span, pieces
from labjudge.domain.views import FigureView

_GAP = 4
_NARROWEST = 16
_SPACED_UP_TO = 12
_VISIBLE = str.maketrans({" ": "·", "\t": "→"})
_LONGEST_MARKED_LINE = 100


@dataclass(frozen=True, slots=True)
class Panel:
    caption: str
    lines: Sequence[str]


def figure_panel(figure: FigureView) -> Panel:
    """Marks are brackets or carets rather than colour, so that they survive a pipe and any eyesight."""
    marks = {(row, column) for row, column in figure.marks}
    width = max(map(len, figure.rows), default=0)
    # Spacing, or a line of carets between two rows, would tear such a drawing apart.
    if {Shape.BAR, Shape.FLOOR} & set(figure.shapes.values()):
        columns = {column for _, column in marks}
        carets = "".join("^" if at in columns else " " for at in range(width)).rstrip()
        return Panel(figure.caption, [*figure.rows, carets] if carets else figure.rows)
    lines = []
    for number, row in enumerate(figure.rows):
        cells = list(enumerate(row.ljust(width)))
        if width <= _SPACED_UP_TO:
            lines.append("".join(f"[{cell}]" if (number, at) in marks else f" {cell} " for at, cell in cells))
            continue
        lines.append(row)
        if carets := "".join("^" if (number, at) in marks else " " for at, _ in cells).rstrip():
            lines.append(carets)
    return Panel(figure.caption, lines)


def marked_lines(text: str, spans: Sequence[Span], most: int) -> list[str]:
    """At most `most` lines from near the first mark, with white space visible and carets under what is marked."""
    under = "".join(("^" if marked else " ") * len(piece) for piece, marked in pieces(text, spans))
    rows, start = [], 0
    for line in filter(None, text.translate(_VISIBLE).replace("\n", "↵\n").split("\n")):
        rows.append(_near_its_mark(line, under[start : start + len(line)]))
        start += len(line)
    first_marked = next((number for number, (_, carets) in enumerate(rows) if carets), 0)
    skipped = 0 if first_marked < most else first_marked - most // 2
    shown = [line for row in rows[skipped : skipped + most] for line in row if line]
    return ["…"] * bool(skipped) + shown + ["…"] * (len(rows) > skipped + most)


def _near_its_mark(line: str, carets: str) -> tuple[str, str]:
    if (first := carets.find("^")) >= _LONGEST_MARKED_LINE:
        skipped = first - _LONGEST_MARKED_LINE // 2
        line, carets = "…" + line[skipped:], " " + carets[skipped:]
    end = _LONGEST_MARKED_LINE
    return line[:end] + "…" * (len(line) > end), carets[:end].rstrip()


def side_by_side(panels: Sequence[Panel], width: int) -> Iterator[str]:
    """As many to a row as fit, each row followed by an empty line."""
    row: list[Panel] = []
    for panel in panels:
        if row and sum(_width(each) + _GAP for each in row) + _width(panel) > width:
            yield from _row(row)
            row = []
        row.append(panel)
    if row:
        yield from _row(row)


def _width(panel: Panel) -> int:
    return max(_NARROWEST, min(len(panel.caption), 2 * _NARROWEST), *map(len, panel.lines))


def _row(panels: Sequence[Panel]) -> Iterator[str]:
    import textwrap

    widths = [_width(panel) for panel in panels]
    captions = [textwrap.wrap(panel.caption, width) for panel, width in zip(panels, widths, strict=True)]
    for columns in (captions, [panel.lines for panel in panels]):
        for cells in zip_longest(*columns, fillvalue=""):
            yield "".join(cell.ljust(width + _GAP) for cell, width in zip(cells, widths, strict=True)).rstrip()
    yield ""
