import pytest

from labjudge.domain.errors import Refusal
from labjudge.judge.verify import verify
from labjudge.problems.loading import open_problem


def in_latin2(folder, settings):
    files = {
        "problem.toml": f'title = "Gęś"\n{settings}',
        "sample/1.in": "gęś\n",
        "reference/accepted/a.py": "print(input(), 'gąska')",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode("iso8859-2"))
    return open_problem(folder)


def test_verify_names_an_assumed_code_page_until_the_key_names_the_right_one(tmp_path):
    told = "read as Windows-1250: problem.toml, reference/accepted/a.py, sample/1.in"
    assert any(told in str(note) for note in verify(in_latin2(tmp_path, "")).notes)
    problem = in_latin2(tmp_path, 'encoding = "ISO-8859-2"')
    assert (str(problem.title), problem.answers.to(problem.tests[0]).stdout.decode()) == ("Gęś", "gęś gąska\n")
    assert not [note for note in verify(problem).notes if note.code.startswith("encodings.")]


def test_an_unknown_encoding_is_refused(tmp_path):
    with pytest.raises(Refusal, match="encoding = 'klingon'"):
        in_latin2(tmp_path, 'encoding = "klingon"')


def test_a_kattis_package_names_its_code_page_where_the_note_says(write_package):
    def opened(settings):
        folder = write_package()
        (folder / "problem.yaml").write_bytes(f"name: Gęś\n{settings}".encode("iso8859-2"))
        return open_problem(folder)

    assert "in problem.yaml: “encoding: iso-8859-2”" in str(*opened("").code_page_notes())
    named = opened("encoding: iso-8859-2")
    assert (str(named.title), named.code_page_notes(), named.notes) == ("Gęś", (), ())
