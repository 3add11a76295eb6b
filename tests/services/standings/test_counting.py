from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.db.tables.courses import Counting, PenaltyPeriod
from labjudge.domain.errors import Refusal
from labjudge.domain.verdicts import Verdict
from labjudge.services.standings.counting import Rules, Sent
from labjudge.services.times import parse_time, to_utc

WARSAW = "Europe/Warsaw"
DEADLINE = datetime(2026, 1, 10, 12, tzinfo=UTC)


def warsaw(text):
    return to_utc(parse_time(text), WARSAW)


def rules(counting="best", penalty=10, per="day"):
    return Rules(Counting(counting), penalty, PenaltyPeriod(per), WARSAW)


def history(*entries):
    """Each is (hours after the deadline, score) or also a verdict."""
    return [
        Sent(DEADLINE + timedelta(hours=hours), number, Verdict(verdict[0] if verdict else "wrong_answer"), score)
        for number, (hours, score, *verdict) in enumerate(entries, 1)
    ]


@pytest.mark.parametrize(
    ("counting", "entries", "number", "points"),
    [
        ("best", [(-3, 40), (-2, 90), (-1, 60)], 2, 90),
        ("last", [(-3, 40), (-2, 90), (-1, 60)], 3, 60),
        ("best", [(-2, 100), (-1, 100)], 2, 100),
        ("best", [(-1, 90), (1, 100)], 1, 90),
        ("best", [(-1, 89), (1, 100)], 2, 90),
        ("last", [(-1, 60), (1, 20)], 1, 60),
        ("last", [(-2, 95), (-1, 60), (1, 100), (2, 70)], 3, 90),
        ("last", [(-2, 60), (-1, 0, "compile_error")], 1, 60),
        ("last", [(-2, 60), (-1, 0, "format_error")], 1, 60),
        ("last", [(-2, 60), (-1, 10, "format_error")], 2, 10),
        ("last", [(-2, 80, "format_error"), (-1, 10)], 2, 10),
        ("best", [(-2, 0), (-1, 0, "compile_error")], 1, 0),
        ("last", [(0, 100)], 1, 100),
        ("best", [(24 * 30, 100)], 1, 0),
    ],
)
def test_the_submission_that_counts_is_the_one_that_the_rules_name(counting, entries, number, points):
    counted = rules(counting).choose(history(*entries), DEADLINE)
    assert (counted.submission.id, counted.points) == (number, points)


@given(
    st.sampled_from(Counting),
    st.lists(st.tuples(st.integers(-50, 50), st.integers(0, 100)), min_size=1),
    st.tuples(st.integers(1, 500), st.integers(0, 100))
    | st.tuples(st.integers(-50, 50), st.just(0), st.just("compile_error")),
)
def test_neither_a_late_upload_nor_a_compile_error_lowers_a_score(counting, earlier, another):
    before, after = (rules(counting).choose(history(*entries), DEADLINE) for entries in (earlier, [*earlier, another]))
    assert after.points >= before.points


@pytest.mark.parametrize(
    ("per", "deadline", "uploaded", "percent"),
    [
        ("once", "2026-01-10 12:00", "2026-01-10 12:00", 0),
        ("once", "2026-01-10 12:00", "2026-01-10 12:00:00.000001", 10),
        ("once", "2026-01-10 12:00", "2026-06-10 12:00", 10),
        ("day", "2026-01-10 12:00", "2026-01-11 12:00", 10),
        ("day", "2026-01-10 12:00", "2026-01-11 12:00:01", 20),
        ("day", "2026-01-10 12:00", "2027-01-10 12:00", 100),
        # The clocks go back in the night after 24 October, so that day has 25 hours; and forward after 28 March.
        ("day", "2026-10-24 23:59", "2026-10-25 23:59", 10),
        ("day", "2026-10-24 23:59", "2026-10-26 00:00", 20),
        ("day", "2026-03-28 23:59", "2026-03-29 23:59", 10),
        ("day", "2026-03-28 23:59", "2026-03-30 00:00", 20),
        ("day", "2026-03-28 02:30", "2026-03-29 03:15", 10),
        ("day", "2026-10-24 02:30", "2026-10-25 02:15+01:00", 10),
        ("hour", "2026-03-29 01:30", "2026-03-29 03:30", 10),
        ("hour", "2026-10-25 01:30", "2026-10-25 03:30", 30),
    ],
)
def test_a_penalty_grows_with_each_period_begun_on_the_courses_clocks(per, deadline, uploaded, percent):
    assert rules(per=per).penalty(warsaw(deadline), warsaw(uploaded)) == percent


def test_points_are_rounded_to_hundredths_with_a_half_going_up():
    assert rules(penalty=50).choose(history((1, 2.01)), DEADLINE).points == 1.01


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2026-03-28 23:59", "2026-03-28 22:59"),
        ("2026-03-29T23:59", "2026-03-29 21:59"),
        ("2026-10-25 02:30", "2026-10-25 01:30"),
        ("2026-10-25T02:30+02:00", "2026-10-25 00:30"),
        ("2026-01-10", "2026-01-10 22:59:59"),
    ],
)
def test_a_time_without_an_offset_is_read_on_the_courses_clocks(text, utc):
    assert warsaw(text) == datetime.fromisoformat(f"{utc}Z")


@pytest.mark.parametrize(
    ("text", "words"),
    [("2026-03-29 02:30", "clocks go forward"), ("0001-01-01 00:00+14:00", "years"), ("soon", "not a time")],
)
def test_a_time_that_cannot_be_is_refused(text, words):
    with pytest.raises(Refusal, match=words):
        warsaw(text)


@pytest.mark.parametrize("counting", Counting)
def test_a_format_error_with_points_uses_an_attempt_unless_the_first_release_took_it(counting):
    sent = history((-3, 60), (-2, 10, "format_error"), (-1, 0, "format_error"))
    assert rules(counting).tally(sent, DEADLINE).attempts == 2
    released = rules(counting).tally([each._replace(points_use_attempt=False) for each in sent], DEADLINE)
    assert (released.attempts, released.counted.points) == (1, 60)
