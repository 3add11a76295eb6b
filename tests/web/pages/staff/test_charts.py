from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from labjudge.services.teaching.statistics import DayCount, ScoreBin
from labjudge.web.pages.staff.charts import Column, column_chart, days_chart, spread_chart


@given(st.lists(st.integers(0, 100_000), max_size=70))
def test_bars_stand_side_by_side_inside_the_plot_as_high_as_their_values(values):
    chart = column_chart([Column("", value) for value in values])
    top = int(chart.lines[-1].text)
    assert 2 <= len(chart.lines) <= 5
    assert (chart.lines[0].place, chart.lines[-1].place) == (100, 0)
    edge = 0
    for bar, value in zip(chart.bars, values, strict=True):
        assert edge <= bar.left < bar.left + bar.width <= 100
        assert abs(bar.height - 100 * value / top) <= 1
        assert (bar.height > 0) == (value > 0)
        edge = bar.left + bar.width


def test_only_the_bar_of_full_marks_is_drawn_as_a_success():
    chart = spread_chart([ScoreBin(0, 2.5, 3), ScoreBin(2.5, 2.5, 4)], "pl")
    assert [(bar.column.name, bar.column.good) for bar in chart.bars] == [("0–2,5", 0), ("2,5", 4)]


def test_years_of_days_become_few_bars_that_lose_no_submission():
    days = [DayCount(date(2026, 1, 1) + timedelta(days=number), 3, 1) for number in range(1001)]
    chart = days_chart(days, "en")
    assert len(chart.bars) <= 60
    assert len(chart.ticks) <= 5
    assert sum(bar.column.value for bar in chart.bars) == 3003
    assert sum(bar.column.good for bar in chart.bars) == 1001
    assert chart.bars[0].column.name == "1 Jan 2026 – 17 Jan 2026"
