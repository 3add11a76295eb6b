import codecs
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.domain.errors import NotFound, Refusal, TooLarge
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.uploads import MAX_UPLOAD_BYTES, read_path, read_upload
from tests.fixtures.programs import zipped

TEXT = "{ zażółć gęślą jaźń }\nbegin\nend.\n"


def refusal(name, content, allowed=None):
    with pytest.raises(Refusal) as caught:
        read_upload(name, content, allowed)
    return caught.value.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250"])
@pytest.mark.parametrize(("line_end", "ending"), [("\n", ""), ("\r\n", "\x1a"), ("\r", "")])
def test_a_file_reads_the_same_however_it_was_saved(encoding, line_end, ending):
    saved = (TEXT.replace("\n", line_end) + ending).encode(encoding)
    assert read_upload("a.pas", saved).files == {"a.pas": TEXT}


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("ZAD4.PAS", "pascal"),
        ("zad.4.pp", "pascal"),
        ("Zadanie [żółć] (2).Py.TXT", "python"),
        ("main.c (1)", "c"),
        ("MAIN.C", "c"),
        ("a.c++", "cpp"),
        ("a.java.txt.txt", "java"),
        (".py", "python"),
    ],
)
def test_the_language_is_told_from_the_name_as_people_write_it(name, language):
    source = read_upload(name, b"text")
    assert (source.language.name, source.name, source.main) == (language, name, name)


def test_a_name_loses_its_folders_and_its_control_characters():
    assert read_upload("C:\\fakepath\\z\u0307\x1b[0m.py", b"1").name == "ż_[0m.py"


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.pas", b"", "empty"),
        ("a.pas", codecs.BOM_UTF8 + b" \r\n\x1a", "empty"),
        ("a.zip", zipped({}), "empty"),
        ("a.pas", b"%PDF-1.7\n", "is_pdf"),
        ("a.py", b"{\\rtf1\\ansi print(1)}", "is_rich_text"),
        ("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "is_document"),
        ("a.c", zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "is_document"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "is_document"),
        ("a.zip", b"Rar!\x1a\x07\x01\x00", "is_other_archive"),
        ("a.tar.gz", gzip.compress(b"x"), "is_other_archive"),
        ("a.pas", b"MZ\x90\x00\x03\x00\x00\x00\x04\x00", "is_executable"),
        ("a", b"\x7fELF\x02\x01", "is_executable"),
        ("a.c", b"\n<!DOCTYPE html>", "is_web_page"),
        ("a.c", b"\x89PNG\r\n", "is_picture"),
        ("a.ipynb", b'{"cells": []}', "is_notebook"),
        ("a.cbp", b"<?xml?>", "is_project_file"),
        ("a.c", bytes(range(256)), "is_binary"),
        ("a.zip", b"int main() {}", "damaged_zip"),
        ("a.rs", b"fn main() {}", "unknown_language"),
        ("a.txt", b"print(1)", "unknown_language"),
        ("a.h", b"int n;", "unknown_language"),
    ],
)
def test_what_is_no_source_is_refused_by_name(name, content, code):
    message = refusal(name, content)
    assert message.code == f"upload.{code}"
    assert name in message.render("en")
    assert name in message.render("pl")


@pytest.mark.parametrize(
    "text", ["MZ = 1\n", "BM = 1\n", "ab\r\nprint(1)", "print('\x01')  # a face in DOS code pages\n"]
)
def test_a_program_that_starts_like_a_binary_file_is_still_a_program(text):
    assert read_upload("a.py", text.encode()).main == "a.py"


def test_the_size_limit_is_exact():
    assert read_upload("a.py", b"#" * MAX_UPLOAD_BYTES).main == "a.py"
    with pytest.raises(TooLarge, match="1 MiB"):
        read_upload("a.py", b"#" * (MAX_UPLOAD_BYTES + 1))


def test_an_endless_file_is_refused_without_being_read_whole():
    with pytest.raises(TooLarge):
        read_path("/dev/zero")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(NotFound, match=r"gone\.c"):
        read_path(tmp_path / "gone.c")


def test_an_assignment_can_restrict_the_languages():
    assert "takes only Pascal, C" in str(refusal("a.py", b"1", ["c", "pascal"]))
    assert refusal("a.c", b"#include <iostream>", ["c"]).code == "upload.language_not_allowed"


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_a_missing_compiler_is_refused_by_name(language, monkeypatch, tmp_path):
    monkeypatch.setenv("LABJUDGE_COMPILER_PATH", str(tmp_path))
    assert f"{language.tool} is not installed" in str(refusal(f"a{language.extensions[0]}", b"text"))


@given(st.text(max_size=12), st.sampled_from(["", ".c", ".PAS", ".py.txt", ".java", ".zip"]), st.binary(max_size=60))
def test_any_file_is_read_or_refused_in_printable_words(stem, extension, content):
    try:
        shown = read_upload(stem + extension, content).name
    except Refusal as refused:
        shown = refused.message.render("pl")
    assert shown.isprintable()
