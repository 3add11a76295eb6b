"""A figure as SVG: boards, pegs and tiles, drawn from shapes without knowing which of them it is."""

from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup

from labjudge.domain.figures import Shape
from labjudge.domain.views import FigureView

MAX_CELLS = 200
"""Rows, and columns, drawn of one figure. The largest bundled one has 96."""

_CELL = 10
_MARGIN = 3
_PIXELS_PER_CELL = range(5, 29)
_FITTING_PIXELS = 320
_SQUARES = (Shape.DARK, Shape.LIGHT, Shape.ACCENT)
# Of each shape that a row's neighbours share: its inset at both ends, top, height and corner radius.
_SLABS = {Shape.BAR: (0.5, 0.8, 8.4, 4.2), Shape.FLOOR: (0, 0, 2.5, 0)}


def draw(figure: FigureView, description: str) -> Markup:
    rows = [row[:MAX_CELLS] for row in figure.rows[:MAX_CELLS]]
    columns = max(map(len, rows), default=0)
    marks = {(y, x) for y, x in figure.marks if 0 <= y < len(rows) and 0 <= x < columns}
    parts = [part for y, row in enumerate(rows) for part in _row(row, y, figure.shapes)]
    width, height = columns * _CELL + 2 * _MARGIN, len(rows) * _CELL + 2 * _MARGIN
    pixels = min(max(_FITTING_PIXELS // max(columns, len(rows), 1), _PIXELS_PER_CELL[0]), _PIXELS_PER_CELL[-1])
    box = f'viewBox="{-_MARGIN} {-_MARGIN} {width} {height}"'
    size = f'width="{width * pixels // _CELL}" height="{height * pixels // _CELL}"'
    svg = Markup(f'<svg class="drawing" role="img" aria-label="{{}}" {box} {size}>{{}}{{}}</svg>')
    return svg.format(description, Markup().join(parts), _outline(marks))


def _row(row: str, line: int, shapes: dict[str, Shape]) -> Iterator[Markup]:
    x, y = 0, line * _CELL
    for character, run in groupby(row):
        width, shape = len(list(run)) * _CELL, shapes.get(character)
        if shape in _SQUARES:
            yield Markup(f'<rect class="{shape}" x="{x}" y="{y}" width="{width}" height="{_CELL}"/>')
            if shape is Shape.ACCENT:  # so that it differs by more than its colour
                centres = range(x + 5, x + width, _CELL)
                yield from (Markup(f'<circle class="eye" cx="{cx}" cy="{y + 5}" r="2.4"/>') for cx in centres)
        elif shape in _SLABS:
            inset, top, height, radius = _SLABS[shape]
            place = f'x="{x + inset}" y="{y + top}" width="{width - 2 * inset}" height="{height}"'
            yield Markup(f'<rect class="{shape}" {place} rx="{radius}"/>')
        elif shape or character != " ":
            yield from (_cell(character, shape, left, y) for left in range(x, x + width, _CELL))
        x += width


def _cell(character: str, shape: Shape | None, x: int, y: int) -> Markup:
    if shape is Shape.ROD:
        return Markup(f'<rect class="rod" x="{x + 4}" y="{y}" width="2" height="{_CELL}"/>')
    if shape is None:
        return Markup('<text x="{}" y="{}">{}</text>').format(x + 5, y + 8, character)
    ground = f'<rect class="ground" x="{x}" y="{y}" width="{_CELL}" height="{_CELL}"/>'
    return Markup(
        f'{ground}<circle class="{shape}" cx="{x + 5}" cy="{y + 5}" r="{3.3 if shape is Shape.DISC else 1.8}"/>'
    )


def _outline(marks: set[tuple[int, int]]) -> Markup:
    """A frame around each patch of marked cells, which shows without telling colours apart."""
    patch, edges = [], []
    for row, column in sorted(marks):
        x, y = column * _CELL, row * _CELL
        patch.append(f"M{x} {y}h{_CELL}v{_CELL}h-{_CELL}z")
        sides = {
            (row - 1, column): f"M{x} {y}h{_CELL}",
            (row + 1, column): f"M{x} {y + _CELL}h{_CELL}",
            (row, column - 1): f"M{x} {y}v{_CELL}",
            (row, column + 1): f"M{x + _CELL} {y}v{_CELL}",
        }
        edges += [side for neighbour, side in sides.items() if neighbour not in marks]
    if not marks:
        return Markup()
    return Markup('<path class="marked" d="{}"/><path class="mark" d="{}"/>').format("".join(patch), "".join(edges))
