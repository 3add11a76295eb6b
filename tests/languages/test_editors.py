from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.judge.explanation.edits.candidates import candidates, sites_of
from labjudge.judge.explanation.edits.literals import Wanted
from labjudge.languages.editors import EDITORS
from labjudge.languages.python import python_editor
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.source import Source

VOCABULARY = (
    "int main ( ) { } [ ] ; , . x y = := 1 2.5 + - * < > \"a\" 'b' if else for while do case default : return enum"
    " class #define \n begin end then of repeat until var const procedure integer writeln print cout << scanf"
)
BODIES = {"pascal": "var x: integer; begin {} end.", "python": "x = 1\n{}"}


def test_every_language_has_one():
    assert EDITORS.keys() == LANGUAGES.keys()


@pytest.mark.parametrize("name", list(EDITORS))
@given(words=st.lists(st.sampled_from(VOCABULARY.split(" ")), max_size=25), in_a_body=st.booleans())
def test_any_text_is_read_and_each_edit_stays_within_its_site(name, words, in_a_body):
    text = " ".join(words)
    text = BODIES.get(name, "int main() {{ int x; {} }}").format(text) if in_a_body else text
    source = Source("a", LANGUAGES[name], {"a": text}, "a")
    sites = sites_of(source, EDITORS[name])
    wanted = Wanted.between([(b"a 1", b"b 1.50")])
    for edit in candidates(source, EDITORS[name], sites, [site for _, site in sites], wanted):
        assert edit.site.start <= edit.start <= edit.end <= edit.site.end <= len(text)


@pytest.fixture
def reindentations(monkeypatch):
    """The lines of a Python program that may be indented otherwise, and the characters parsed to find them."""
    monkeypatch.setattr(python_editor, "syntax_tree", parser := Mock(wraps=python_editor.syntax_tree))

    def of(text):
        sites = [site for site in EDITORS["python"].sites(text) if not site.tokens]
        lines = [text.count("\n", 0, site.start) + 1 for site in sites]
        return lines, sum(len(call.args[0]) for call in parser.call_args_list)

    return of


def test_a_python_program_is_not_parsed_whole_for_each_of_its_statements(reindentations):
    text = "for i in a:\n    f(i)\n    g(i)\nh()\n" * 100
    lines, parsed = reindentations(text)
    assert lines == [start + line for start in range(0, 400, 4) for line in (3, 4)]
    assert parsed < 10 * len(text)


def test_parsing_one_long_python_function_again_has_a_bound(reindentations, monkeypatch):
    monkeypatch.setattr(python_editor, "_MAX_REPARSED", 50_000)
    lines, parsed = reindentations("def main():\n" + "    for i in a:\n        f(i)\n        g(i)\n" * 100)
    assert lines[0] == 4
    assert parsed < 70_000
