from labjudge.cli.output.panels import figure_panel
from labjudge.domain.figures import Shape
from labjudge.domain.views import FigureView


def test_a_small_grid_is_spaced_out_with_its_marks_in_brackets():
    figure = FigureView("", ("*.",), {"*": Shape.DISC, ".": Shape.RING}, ((0, 1),))
    assert figure_panel(figure).lines == [" * [.]"]


def test_bars_and_floors_stay_whole_however_narrow_the_figure():
    figure = FigureView("", ("===  | ", "-------"), {"=": Shape.BAR, "|": Shape.ROD, "-": Shape.FLOOR}, ((0, 1),))
    assert figure_panel(figure).lines == ["===  | ", "-------", " ^"]
