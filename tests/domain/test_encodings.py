import pytest

from labjudge.domain.encodings import code_page_named, code_page_of_programs, decode
from labjudge.domain.errors import Refusal
from labjudge.languages.uploads import read_upload

TEXT = "Zażółć gęślą jaźń\nkoniec\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, line_end):
    decoded = decode((TEXT.replace("\n", line_end) + "\x1a").encode(encoding))
    assert (decoded.text, decoded.binary) == (TEXT, False)
    assert decoded.assumed == ("cp1250" if encoding == "cp1250" else None)


def test_one_letter_far_into_a_file_decides():
    assert decode(b"a" * 500_000 + "ą".encode("cp1250")).text.endswith("aą")


def test_the_setting_names_the_code_page_of_programs_and_the_report_says_which(monkeypatch):
    saved = "print('ąś')".encode("iso8859-2")
    assert "read as Windows-1250: a.py" in str(*read_upload("a.py", saved).notes)
    monkeypatch.setenv("LABJUDGE_CODE_PAGE", "Latin2")
    source = read_upload("a.py", saved)
    assert source.files == {"a.py": "print('ąś')"}
    assert "read as ISO-8859-2: a.py" in str(*source.notes)


@pytest.mark.parametrize("name", ["klingon", "rot13", "unicode_escape", "\0"])
def test_what_is_no_character_set_is_not_taken_for_one(name):
    assert code_page_named(name) is None


def test_an_unknown_setting_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("LABJUDGE_CODE_PAGE", "klingon")
    with pytest.raises(Refusal, match="LABJUDGE_CODE_PAGE=klingon"):
        code_page_of_programs()
