import contextlib
import itertools
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.languages import compiling
from labjudge.languages.compiling import MAX_LOG_BYTES, cached_build, compile_source
from labjudge.languages.recipe import PLAIN
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.self_test import self_test
from labjudge.languages.workspace import Workspace
from labjudge.sandbox.sandbox import Sandbox
from tests.fixtures.programs import built, printed, runs, uploaded


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_each_language_passes_its_self_test(tier, language):
    assert self_test(language) == language.toolchain().version


def test_a_self_test_that_prints_the_wrong_sum_fails():
    with pytest.raises(JudgeFailure, match="41"):
        self_test(replace(LANGUAGES["python"], self_test="print(41)"))


@pytest.mark.parametrize("stem", ["-v", "@a", "a b'c\"d$(e);", "ż" * 125])
@pytest.mark.parametrize(
    ("extension", "text"),
    [(".pas", "begin write(7) end."), (".c", 'int main() { puts("7"); }'), (".py", "print(7)")],
)
def test_no_file_name_upsets_a_compiler(stem, extension, text):
    assert printed({stem + extension: text}) == "7"


READING_A_FILE_OPENED_FOR_WRITING_TOO = {
    "a.c": '#include <stdio.h>\nint main() { putchar(fgetc(fopen("input.txt", "r+"))); }',
    "a.cpp": '#include <fstream>\nint main() { std::fstream file("input.txt"); putchar(file.get()); }',
    "a.pas": "var f: file of char; c: char; begin Assign(f, 'input.txt'); Reset(f); read(f, c); write(c) end.",
    "a.py": "print(open('input.txt', mode='r+').read(), end='')",
}


@pytest.mark.parametrize("name", READING_A_FILE_OPENED_FOR_WRITING_TOO)
def test_the_read_only_folder_fails_no_program_that_only_reads(name):
    (run,) = runs({name: READING_A_FILE_OPENED_FOR_WRITING_TOO[name]}, Case(files=(("input.txt", b"7"),)))
    assert (run.facts.stdout, run.crash) == (b"7", None)


def test_pasted_spaces_are_plain_in_code_and_kept_in_strings():
    assert printed({"a.py": "if 1:\n\xa0\xa0print(\u200bord('\xa0'))"}) == "160"
    assert printed({"a.pas": "begin\xa0write(7) end."}) == "7"


def test_a_log_is_printable_and_bounded():
    log = built({"a.c": '#warning "\x1b[2J"\n' * 5000 + "int main() {}"}).log
    assert "\x1b" not in log
    assert MAX_LOG_BYTES / 2 < len(log) < MAX_LOG_BYTES * 1.2


def test_a_broken_toolchain_is_the_judges_failure_and_no_compile_error(monkeypatch):
    monkeypatch.setattr("labjudge.languages.c_family.gcc.CODE_FLAGS", ("-nostdinc",))
    with pytest.raises(JudgeFailure, match="even on a correct program"):
        built({"a.c": "#include <stdio.h>\nint main() {}"})


def disturbing(monkeypatch, which, **facts):
    """The runs with these numbers end as `facts` say."""
    run, numbers = Sandbox.run, itertools.count(1)

    def disturbed(*arguments, **options):
        real = run(*arguments, **options)
        return replace(real, **facts) if next(numbers) in which else real

    monkeypatch.setattr(Sandbox, "run", disturbed)


def test_a_disk_that_was_full_for_a_moment_fails_nobody(monkeypatch):
    disturbing(monkeypatch, {1}, exit_code=1, stderr=b'File "a.py", line 1: No space left on device')
    assert built({"a.py": "1"}).program


def test_a_compiler_killed_from_outside_is_the_judges_failure(monkeypatch):
    disturbing(monkeypatch, {1, 3}, exit_code=None, signal=9)
    with pytest.raises(JudgeFailure, match="killed"):
        built({"a.py": "1"})


def test_a_compiler_that_went_missing_after_the_upload_is_the_judges_failure(monkeypatch, tmp_path):
    source = uploaded({"a.py": "1"})
    monkeypatch.setenv("LABJUDGE_COMPILER_PATH", str(tmp_path))
    with pytest.raises(JudgeFailure, match="python3"):
        compile_source(source)


def test_a_cached_build_is_compiled_once_and_again_if_the_cache_is_spoiled(monkeypatch, tmp_path):
    monkeypatch.setattr(compiling, "cache_dir", lambda _: tmp_path)
    compiled = []
    monkeypatch.setattr(compiling, "compile_source", lambda *args: compiled.append(1) or compile_source(*args))
    source = uploaded({"a.py": "print(7)"})
    assert cached_build(source) == cached_build(source)
    assert len(compiled) == 1
    next(tmp_path.iterdir()).write_bytes(b"")
    assert cached_build(source).program
    assert cached_build(uploaded({"a.py": "print(8)"})).program
    assert len(compiled) == 3


FRAGMENTS = st.sampled_from(
    [
        *["{", "}", "(", ")", "[", "]", ";", ".", ",", "'", '"', "\\", "/*", "*/", "//", "(*", "*)", "#"],
        *["'''", '"""', 'R"(', "ż", "$", "a", "A"],
        *["\n", " ", "void main(", "String a)", "return", "class ", "public ", "static ", "package ", "import "],
        *["unit ", "uses ", "program ", " in ", "end.", "{$I ", "{$R ", '#include "', "a.c", "../", "a.pas"],
    ]
)
PATHS = st.lists(
    st.sampled_from(["a", "A", "-", "@", "_", "ż", " ", ".", "/", "crt", "main", ".c", ".py", ".txt"]), max_size=5
)


@settings(max_examples=max(150, settings.default.max_examples))
@given(
    st.sampled_from([".c", ".cpp", ".pas", ".py", ".java"]),
    st.dictionaries(PATHS.map("".join), st.lists(FRAGMENTS, max_size=14).map("".join), min_size=1, max_size=3),
)
def test_any_accepted_upload_can_be_laid_out_on_disk(extension, files):
    class Staged(Exception):
        pass

    class Inspector(Workspace):
        def stage(self, files, names, readable=()):
            for name in files:
                parts = name.split("/")
                assert all(
                    part not in ("", ".", "..") and part[0] not in "-@" and len(part.encode()) < 256 for part in parts
                )
                assert not any(other.startswith(f"{name}/") for other in files)
            raise Staged

    with contextlib.suppress(Refusal):
        source = uploaded({name + extension: text for name, text in files.items()})
        with pytest.raises(Staged):
            source.language.build(source, Inspector(source.language.toolchain(), PLAIN, bound_address_space=True))
