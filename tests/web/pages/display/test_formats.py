from datetime import UTC, datetime, timedelta

import pytest

from labjudge.web.pages.display.formats import from_now, number, when


@pytest.mark.parametrize(
    ("value", "english", "polish"),
    [
        (100.0, "100", "100"),
        (62.5, "62.5", "62,5"),
        (100.125, "100.125", "100,125"),
        (0.1 + 0.2, "0.3", "0,3"),
        (-1e-9, "0", "0"),
        (None, "–", "–"),
        (12345.0625, "12,345.0625", "12\xa0345,0625"),
    ],
)
def test_numbers_are_written_as_the_reader_writes_them(value, english, polish):
    assert (number("en", value), number("pl", value)) == (english, polish)


def test_the_hour_that_comes_twice_is_told_apart_in_a_deadline():
    first = datetime(2026, 10, 25, 0, 30, tzinfo=UTC)
    assert when("en", first, "Europe/Warsaw", "deadline").striptags() == "Sun, 25 Oct 2026, 02:30 CEST"
    second = when("pl", first + timedelta(hours=1), "Europe/Warsaw", "deadline")
    assert second.striptags() == "niedz., 25 paź 2026, 02:30 CET"


@pytest.mark.parametrize(
    ("hours", "words"),
    [(95.5, "in 3 days"), (37.5, "in 37 hours"), (1.51, "in 90 minutes"), (2410, "in 100 days"), (-60, "2 days ago")],
)
def test_the_time_left_is_never_rounded_up(hours, words):
    assert from_now("en", datetime.now(UTC) + timedelta(hours=hours)) == words
