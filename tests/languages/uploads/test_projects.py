import contextlib
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.domain.errors import Refusal
from labjudge.languages.uploads import projects, read_path, read_upload
from labjudge.languages.uploads.archives import MAX_UNPACKED_BYTES
from tests.fixtures.programs import uploaded, zipped

C = "int main() { return 0; }"
OTHER_C = "int main() { return 1; }"
APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X"


def read(files, allowed=None):
    return read_upload("work.zip", files if isinstance(files, bytes) else zipped(files), allowed)


def refusal(files):
    with pytest.raises(Refusal) as caught:
        read(files)
    assert "work.zip" in str(caught.value)
    return caught.value.message


@pytest.mark.parametrize(
    "leftovers",
    [
        {"__MACOSX/lab/._zad.c": APPLE_DOUBLE, "lab/._zad.c": APPLE_DOUBLE, "lab/.DS_Store": b"\0\0", "lab/": ""},
        {"lab/zad.exe": b"MZ\0\0", "lab/obj/Debug/zad.o": b"\x7fELF", "lab/zad.cbp": "", "lab/zad.c~": OTHER_C},
        {"lab/cmake-build-debug/CMakeFiles/3.2/CompilerIdC/CMakeCCompilerId.c": OTHER_C, "lab/.idea/x.xml": ""},
        {"lab/tempCodeRunnerFile.c": OTHER_C, "lab/.history/zad_1.c": OTHER_C, "lab/backup/zad.c": OTHER_C},
        {"lab/venv/Lib/site-packages/pip/__main__.py": "print(1)", "lab/README.txt": "hello", "lab/in.txt": "1"},
        {"lab/zad - Kopia.c": C},
    ],
)
def test_leftovers_and_the_wrapping_folder_change_nothing(leftovers):
    assert read({"lab/zad.c": C, **leftovers}).files == {"zad.c": C}


def test_a_program_in_a_folder_named_like_a_compilers_is_found():
    assert read({"build/zad.c": C, "notes.txt": ""}).main == "zad.c"
    assert read({".zad/zad.c": C}).main == "zad.c"


@pytest.mark.parametrize("name", ["łamigłówka żółć.c", "Śliwa.c", "Wąż.c", "Łukasz.c"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp852"])
def test_names_are_read_in_the_encodings_that_zip_programs_use(encoding, name):
    raw = name.encode(encoding)
    assert read(zipped({"x" * len(raw): C}).replace(b"x" * len(raw), raw)).main == name


def zipped_with_names_in(encoding, files):
    spelled = {chr(ord("Q") + at) * len(name.encode(encoding)): name for at, name in enumerate(files)}
    content = zipped({stand_in: files[name] for stand_in, name in spelled.items()})
    for stand_in, name in spelled.items():
        content = content.replace(stand_in.encode(), name.encode(encoding))
    return content


@pytest.mark.parametrize(
    ("encoding", "meant", "files"),
    [
        ("cp1250", "część", {"ćw/main.c": f'#include "część.h"\n{C}', "ćw/część.h": ""}),
        ("cp1250", "węzły", {"main.py": "import węzły.a\nprint(1)", "węzły/a.py": "x = 1"}),
        ("cp852", "RÓŻĘ", {"main.c": f'#include "RÓŻĘ.h"\n{C}', "RÓŻĘ.h": ""}),  # valid UTF-8 too
    ],
)
def test_a_garbled_name_that_the_program_uses_is_refused_rather_than_failed(encoding, meant, files):
    with pytest.raises(Refusal, match=f"“{meant}”, which the program uses"):
        read(zipped_with_names_in(encoding, files))
    assert len(read(zipped_with_names_in("utf-8", files)).files) == 2


def test_a_garbled_name_that_nothing_uses_does_no_harm():
    files = {"Łukasz/główny.c": f'// Łukasz, główny.c\n#include "a.h"\n{C}', "Łukasz/a.h": "// Łukasz"}
    assert len(read(zipped_with_names_in("cp1250", files)).files) == 2


def test_backslashes_separate_folders():
    assert set(read({"lab\\a.c": C, "lab\\inc\\a.h": ""}).files) == {"a.c", "inc/a.h"}


@pytest.mark.parametrize(
    "files",
    [
        {"v1.c": C, "v2.c": OTHER_C},
        {"main.c": C, "main2.c": OTHER_C},
        {"a.py": "print(1)", "b.py": "print(2)"},
        {"a.c": C, "b.pas": "begin end."},
        {
            "A.java": "class A { static void main(String[] a) {} }",
            "B.java": "class B { static void main(String[] a) {} }",
        },
    ],
)
def test_an_ambiguous_main_file_is_refused_with_the_candidates(files):
    message = refusal(files)
    assert (message.code, message.params["found"]) == ("upload.several_programs", sorted(files))


def test_a_file_called_main_wins_and_the_report_says_so():
    source = read({"main.c": C, "generator.c": OTHER_C})
    assert list(source.files) == ["main.c"]
    assert "generator.c" in str(source.notes[0])


def test_an_editors_untouched_sample_does_not_win():
    sample = "def print_hi(name):\n    print(name)\nif __name__ == '__main__':\n    print_hi('PyCharm')\n"
    assert read({"main.py": sample, "zad.py": "print(7)"}).main == "zad.py"
    assert read({"main.c": 'int main() { printf("Hello world!\\n"); return 0; }', "zad.c": C}).main == "zad.c"


def test_the_assignments_languages_settle_a_choice():
    assert read({"a.c": C, "check.py": "print(1)"}, ["c"]).main == "a.c"


def test_a_main_in_a_comment_or_a_call_is_no_program():
    assert read({"a.c": C, "b.c": f"/* {C} */ int main(); void again() {{ main(); }}"}).main == "a.c"


def test_a_zip_with_no_source_says_what_it_holds():
    assert "zad.exe" in str(refusal({"zad.exe": b"MZ"}))


@pytest.mark.parametrize("path", ["../a.c", "lab/../../a.txt", "/etc/a.c", "C:\\a.c", "..\\a.c"])
def test_a_path_that_leaves_the_folder_is_refused(path):
    assert refusal({"zad.c": C, path: ""}).code == "upload.leaves_folder"


def test_a_link_is_refused():
    link = zipfile.ZipInfo("answers.h")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert refusal({"zad.c": C, link: "../answers"}).code == "upload.link"


def test_a_password_damage_and_odd_compression_are_named():
    packed = zipped({"a.c": C})
    flags = packed.index(b"PK\x01\x02") + 8
    assert refusal(packed[:flags] + b"\x01" + packed[flags + 1 :]).code == "upload.encrypted"
    assert refusal(packed[:-30]).code == "upload.damaged_zip"
    assert refusal(zipped({"a.c": C}, zipfile.ZIP_BZIP2)).code == "upload.unusual_compression"


def test_a_size_that_the_zip_understates_is_not_trusted():
    packed = zipped({"a.c": " " * 5_000_000})
    size = packed.index(b"PK\x01\x02") + 24
    assert refusal(packed[:size] + (10).to_bytes(4, "little") + packed[size + 4 :]).code == "upload.damaged_zip"


@pytest.mark.parametrize(
    ("code", "limit", "beside"),
    [
        ("too_many_entries", projects.MAX_ENTRIES - 1, lambda n: {f"{i}": "" for i in range(n)}),
        ("too_many_sources", projects.MAX_SOURCE_FILES - 1, lambda n: {f"{i}.h": "" for i in range(n)}),
        ("sources_too_large", projects.MAX_SOURCE_BYTES - len(C), lambda n: {"a.h": " " * n}),
        ("unpacks_too_large", MAX_UNPACKED_BYTES - len(C), lambda n: {"out.txt": bytes(n)}),
        ("path_too_long", projects.MAX_PATH_BYTES - 2, lambda n: {"a" * n + ".h": ""}),
        ("path_too_long", projects.MAX_FOLDER_DEPTH, lambda n: {"a/" * n + "a.h": ""}),
    ],
)
def test_each_limit_is_exact(code, limit, beside):
    assert read({"a.c": C, **beside(limit)}).main == "a.c"
    assert refusal({"a.c": C, **beside(limit + 1)}).code == f"upload.{code}"


def test_a_folder_reads_like_its_zip_and_no_link_in_it_is_followed(tmp_path):
    (tmp_path / "lab/inc").mkdir(parents=True)
    (tmp_path / "lab/a.c").write_text(C)
    (tmp_path / "lab/inc/a.h").write_text("")
    (tmp_path / "classmate.h").write_text("secret")
    (tmp_path / "lab/b.h").symlink_to(tmp_path / "classmate.h")
    assert read_path(tmp_path / "lab").digest == read({"a.c": C, "inc/a.h": ""}).digest


@given(st.lists(st.tuples(st.integers(4, 400), st.integers(0, 255)), min_size=1, max_size=5))
def test_a_damaged_zip_is_read_rightly_or_refused(changes):
    packed = bytearray(zipped({"lab/ż.c": C, "lab/a.h": "int n;"}))
    for at, byte in changes:
        packed[4 + at % (len(packed) - 4)] = byte
    with contextlib.suppress(Refusal):
        assert set(read(bytes(packed)).files.values()) <= {C, "int n;"}


@pytest.mark.parametrize("file", ["b.py", "b.PY", "b.py3"])
def test_a_file_and_a_folder_of_one_name_are_refused(file):
    with pytest.raises(Refusal, match="both a file and a folder"):
        uploaded({file: "print(1)", "b.py/c.py": "x = 1"})
