import pytest

from labjudge.web.stalls import MAX_ALLOWANCE_SECONDS, Stalls


def ticking(*spans):
    """A server that ran without a pause through each span, given in tenths of a second."""
    stalls = Stalls(0)
    for first, last in spans:
        for tenth in range(first, last + 1):
            stalls.tick(tenth / 10)
    return stalls


@pytest.mark.parametrize(
    ("spans", "read_at", "allowance"),
    [
        ([(0, 100)], 10.01, 0),
        ([(0, 100)], 13, 3),
        ([(0, 100), (130, 132)], 13.2, 3.2),
        ([(0, 100), (130, 132), (150, 151)], 15.1, 5.1),
        ([(0, 100), (130, 140)], 14, 0),
        ([(0, 100)], 9000, MAX_ALLOWANCE_SECONDS),
    ],
)
def test_an_upload_dates_from_when_the_server_last_kept_up(spans, read_at, allowance):
    assert ticking(*spans).allowance(read_at) == pytest.approx(allowance)
