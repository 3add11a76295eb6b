import html
import re

from hypothesis import given
from hypothesis import strategies as st

from labjudge.web.pages.display.listings import MAX_LISTING_BYTES, MAX_LISTING_LINES, listings


def text_of(listing):
    return [html.unescape(re.sub("<[^>]*>", "", line)) for line in listing.lines]


def test_pascal_is_highlighted_as_pascal_whatever_the_file_is_called():
    (listing,) = listings({"a.pp": "\n{ two\nlines }\nbegin end.\n"}, "pascal")
    assert text_of(listing) == ["", "{ two", "lines }", "begin end."]
    assert '<span class="k">begin</span>' in listing.lines[3]


@given(
    st.lists(st.text("ab <>&\"'{}/*#\\\tż(", min_size=1, max_size=12), min_size=1, max_size=6),
    st.sampled_from(["pascal", "c", "cpp", "python", "java", "unknown"]),
)
def test_every_line_comes_out_as_it_went_in(lines, language):
    assert text_of(listings({"a": "\n".join(lines)}, language)[0]) == lines


def test_marks_that_reorder_text_are_spelled_out():
    assert text_of(listings({"a.c": "// \u202eevil"}, "c")[0]) == ["// \\u202eevil"]


def test_a_source_at_the_limits_is_whole():
    for text in ("x" * MAX_LISTING_BYTES, "x\n" * MAX_LISTING_LINES):
        (listing,) = listings({"a.c": text}, "c")
        assert not listing.cut
        assert text_of(listing) == text.splitlines()


def test_huge_sources_are_cut_and_keep_their_size():
    first, second = listings({"a.c": "\n" * 1_000_000, "b.c": "x" * 1_000_000}, "c")
    assert (first.cut, first.size, len(first.lines)) == (True, 1_000_000, MAX_LISTING_LINES)
    assert (second.cut, second.size, second.lines) == (True, 1_000_000, [])


def test_text_that_a_lexer_is_slow_on_is_left_plain():
    lines = ["int", *[" " * 8] * 2000, "unused; // <b>"]
    assert listings({"a.c": "\n".join(lines)}, "c")[0].lines == [*lines[:-1], "unused; // &lt;b&gt;"]


def test_a_long_ordinary_program_is_highlighted():
    (listing,) = listings({"a.cpp": "int twice(int n) {\n    return n * 2; // even\n}\n" * 1000}, "cpp")
    assert "<span" in listing.lines[-1]
