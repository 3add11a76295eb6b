from html import escape

from markdown_it import MarkdownIt

from labjudge.cli.output.markdown import table


def test_markup_in_a_cell_is_shown_as_text():
    name = "a|b <b>x</b> *y* [z](u) `c` \\| &amp;"
    html = MarkdownIt().enable("table").render(table(["who", "score"], [[name, "1\n2"]]))
    assert f"<td>{escape(name)}</td>\n<td>1 2</td>" in html
