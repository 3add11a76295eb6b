import pytest

from labjudge.domain.limits import Limits
from labjudge.languages.registry import LANGUAGES
from labjudge.web.pages.display import statements
from labjudge.web.pages.display.statements import LimitRow, limit_rows, statement_html

PIXEL = "data:image/png;base64,iVBORw0KGgo="


def shown(media_type, text):
    return statement_html(media_type, text, "/pictures/")


def test_markdown_keeps_its_tables_and_code_and_loses_its_title():
    html = shown("text/markdown", "# Title\n\n## Input\n\n| a |\n|---|\n| `x < 1` |\n")
    assert "Title" not in html
    assert "<h2>Input</h2>" in html
    assert "<td><code>x &lt; 1</code></td>" in html


@pytest.mark.parametrize("media_type", ["text/markdown", "text/html"])
@pytest.mark.parametrize(
    ("hostile", "gone"),
    [
        ("<script>alert(1)</script>", "alert"),
        ("<style>main{display:none}</style>", "display"),
        ('<p style="position:fixed" class="masthead" id="upload">a</p>', "="),
        ('<img src="x" onerror="alert(1)">', "alert"),
        ('<img src="https://example.invalid/seen.png">', "example.invalid"),
        ('<img src="//example.invalid/seen.png">', "example.invalid"),
        ('<img src="/sign-out">', "sign-out"),
        ('<img src="a/../../../account">', "account"),
        ('<img src="%2E%2E/account">', "account"),
        ('<a href="javascript:alert(1)">a</a>', "alert"),
        ('<a href=" dAta:text/html,hello">a</a>', "hello"),
        ('<form action="/sign-out"><button>a</button></form>', "<form"),
        ('<div hx-post="/sign-out" data-hx-trigger="load">a</div>', "hx-"),
        ('<math href="javascript:alert(1)"><mi style="color:red" onclick="alert(1)">a</mi></math>', "="),
        ("<math><mtext><table><mglyph><style><img src=x onerror=alert(1)>", "alert"),
        ('<iframe src="/account"></iframe>', "iframe"),
    ],
)
def test_a_statement_can_only_be_read(media_type, hostile, gone):
    html = shown(media_type, f"<p>Kept</p>\n\n{hostile}")
    assert "Kept" in html
    assert gone not in html


def test_embedded_pictures_and_links_stay():
    html = shown("text/markdown", f"![board]({PIXEL}) [OEIS](https://oeis.org/A350561)")
    assert f'src="{PIXEL}"' in html
    assert 'href="https://oeis.org/A350561"' in html


def test_a_picture_beside_the_statement_is_fetched_from_the_problem():
    assert 'src="/pictures/img/a%20b.png"' in shown("text/markdown", "![](<./img/a b.png>)")


def test_dropping_the_title_cannot_turn_an_attribute_into_markup():
    assert "<div hx-get" not in shown("text/html", '<h1><img alt="</h1><div hx-get=/account>"></h1>')


def test_a_samples_input_and_output_stand_side_by_side_and_prose_does_not():
    sample = "### Sample 1\n\nInput\n\n```\n1\n```\n\nOutput\n\n*nothing*\n"
    assert shown("text/markdown", sample).count('<div class="stream">') == 2
    assert "stream" not in shown("text/markdown", "## Input\n\nLike this:\n\n```\n1\n```\n\nThat is all.")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (r"$n \le 10^9$", "<mi>n</mi><mo>≤</mo><msup><mn>10</mn><mn>9</mn></msup>"),
        (r"$\overline{ab}$", '<menclose notation="top"><mrow><mi>a</mi><mi>b</mi></mrow></menclose>'),
        ("$$\na_1 * b_1 * c\n$$", '<math display="block">'),
        ("| a |\n|---|\n| $\\|s\\|$ |", "<mi>s</mi>"),
        (r"$\text{<b>a</b>}$", "<mtext>&lt;b&gt;a&lt;/b&gt;</mtext>"),
        (r"$\href{javascript:alert(1)}{a}$", '<math display="inline"><mrow><mrow><mrow><mi>a</mi>'),
        (r"$a<b^$", "<code>a&lt;b^</code>"),
        (r"$5 or $6, $5-$6, `$a$`, \$a\$", "$5 or $6, $5-$6, <code>$a$</code>, $a$"),
        ("    x := $FF+$AB", "<code>x := $FF+$AB"),
    ],
)
def test_formulas_become_mathml_and_other_dollars_stay(markdown, expected):
    assert expected in shown("text/markdown", markdown)


def test_a_statement_that_takes_too_long_is_shown_as_it_was_typed(monkeypatch):
    monkeypatch.setattr(statements, "_SECONDS", 0.01)
    assert shown("text/markdown", "<b>" + "[*a" * 50_000).startswith('<pre class="typed">&lt;b&gt;[*a')


def test_other_text_is_shown_as_it_is():
    assert r"\section{$a&lt;b$}" in shown("text/x-tex", r"\section{$a<b$}")


def test_languages_with_the_same_time_share_a_row():
    rows = limit_rows([Limits(1000), Limits(5000)], [LANGUAGES[name] for name in ("c", "python", "pascal")])
    assert rows == [LimitRow(["C", "Pascal"], 1000, 5000), LimitRow([LANGUAGES["python"].title], 3000, 15000)]
