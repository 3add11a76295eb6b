import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from labjudge.domain.text import excerpt, printable


@given(st.binary())
def test_any_bytes_become_text_without_control_characters(raw):
    assert {each for each in printable(raw) if unicodedata.category(each) in ("Cc", "Cs")} <= {"\n", "\t"}


def test_an_escape_sequence_is_spelled_out():
    assert printable(b"\x1b[2J\0\xff") == r"\x1b[2J\x00\xff"
    assert printable(b"\xef\xbb\xbf1") == r"\ufeff1"


def test_an_excerpt_ends_at_a_line_and_states_the_whole_size():
    cut = excerpt(b"123456\n" * 10, 16)
    assert (cut.text, cut.size, cut.cut) == ("123456\n123456\n", 70, True)
    assert not excerpt(b"123456\n", 7).cut
