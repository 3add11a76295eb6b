from xml.etree.ElementTree import fromstring

from hypothesis import given
from hypothesis import strategies as st

from labjudge.domain.figures import Shape
from labjudge.domain.text import printable
from labjudge.domain.views import FigureView
from labjudge.web.pages.display.drawing import MAX_CELLS, draw

BOARD = {"*": Shape.DISC, ".": Shape.RING}


def drawn(rows, shapes, marks=(), description="A figure"):
    return fromstring(draw(FigureView("", tuple(rows), shapes, tuple(marks)), description))


def parts(svg, kind):
    return svg.findall(f"*[@class='{kind}']")


def test_pegs_and_holes_stand_where_the_text_has_them_and_a_space_is_no_place():
    svg = drawn([" *", ".*"], BOARD)
    assert [(peg.get("cx"), peg.get("cy")) for peg in parts(svg, "disc")] == [("15", "5"), ("15", "15")]
    assert [(hole.get("cx"), hole.get("cy")) for hole in parts(svg, "ring")] == [("5", "15")]
    assert len(parts(svg, "ground")) == 3


def test_neighbouring_bars_join_into_one_disk():
    assert [bar.get("width") for bar in parts(drawn(["=== ="], {"=": Shape.BAR}), "bar")] == ["29.0", "9.0"]


def test_a_patch_of_marked_cells_gets_one_frame_and_not_only_a_colour():
    (frame,) = parts(drawn(["***"], BOARD, [(0, 0), (0, 1)]), "mark")
    assert frame.get("d").count("M") == 6
    assert not parts(drawn(["***"], BOARD), "mark")


def test_a_figure_is_drawn_whole_up_to_the_limit_and_cut_beyond_it():
    assert len(parts(drawn(["*" * MAX_CELLS], BOARD), "disc")) == MAX_CELLS
    assert len(parts(drawn(["*" * 100_000], BOARD), "disc")) == MAX_CELLS


@given(st.lists(st.text('*.<>&" ż', max_size=8), max_size=5), st.text().map(printable), st.sampled_from(Shape))
def test_any_characters_stay_text(rows, description, shape):
    svg = drawn(rows, {"*": shape}, [(0, 0), (-1, 99)], description)
    assert [text.text for text in svg.findall("text")] == [each for each in "".join(rows) if each not in "* "]
