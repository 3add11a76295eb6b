from hypothesis import given
from hypothesis import strategies as st

from labjudge.languages.lexing import line_finder


@given(st.text("a\n\f"))
def test_a_positions_line_follows_from_the_line_ends_before_it(text):
    line_at, positions = line_finder(text), range(len(text) + 1)
    assert [line_at(at) for at in positions] == [text.count("\n", 0, at) + 1 for at in positions]
