from labjudge.cli.output.panels import figure_panel, marked_lines
from labjudge.domain.figures import Shape
from labjudge.domain.views import FigureView


def test_a_small_grid_is_spaced_out_with_its_marks_in_brackets():
    figure = FigureView("", ("*.",), {"*": Shape.DISC, ".": Shape.RING}, ((0, 1),))
    assert figure_panel(figure).lines == [" * [.]"]


def test_bars_and_floors_stay_whole_however_narrow_the_figure():
    figure = FigureView("", ("===  | ", "-------"), {"=": Shape.BAR, "|": Shape.ROD, "-": Shape.FLOOR}, ((0, 1),))
    assert figure_panel(figure).lines == ["===  | ", "-------", " ^"]


def test_white_space_is_visible_with_carets_under_the_marks():
    assert marked_lines("a b \n\tc", [(3, 4), (6, 7)], 16) == ["a·b·↵", "   ^", "→c", " ^"]


def test_a_mark_far_down_or_far_to_the_right_is_still_shown():
    assert marked_lines("a\n" * 9 + "b\n", [(18, 19)], 2) == ["…", "a↵", "b↵", "^"]
    line, carets = marked_lines("a" * 300 + "b", [(300, 301)], 2)
    assert line[carets.index("^")] == "b"
