import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.judge.explanation.edits.candidates import candidates, sites_of
from labjudge.judge.explanation.edits.literals import Wanted
from labjudge.languages.editors import EDITORS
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
