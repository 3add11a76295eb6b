import pytest

from labjudge.web.pages.display.quoted_code import with_code


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("`a<b>` or `c`.", '<code class="quoted">a&lt;b&gt;</code> or <code class="quoted">c</code>.'),
        ("<i> reads `s[`]`", "&lt;i&gt; reads `s[`]`"),
    ],
)
def test_quoted_code_is_set_apart_and_stays_text(text, shown):
    assert with_code(text) == shown
