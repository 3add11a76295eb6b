import subprocess
from pathlib import Path

import pytest

from labjudge.languages import accelerators
from labjudge.languages.accelerators import MISSES_BEFORE_MAKING, accelerator, eagerly
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.self_test import self_test
from tests.fixtures.programs import built, printed


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(accelerators, "cache_dir", lambda _: tmp_path)
    return tmp_path


def make(folder):
    (folder / "fast").write_text("made")


def test_a_first_grade_does_not_pay_for_an_accelerator(empty_cache):
    found = [accelerator("a", [], make) for _ in range(MISSES_BEFORE_MAKING + 1)]
    assert found[:-1] == [None] * MISSES_BEFORE_MAKING
    assert Path(found[-1], "fast").read_text() == "made"


def test_nobody_waits_for_one_that_another_is_making(empty_cache):
    meanwhile = []
    with eagerly():
        assert accelerator("a", [], lambda _: meanwhile.append(accelerator("a", [], make)))
    assert meanwhile == [None]


def test_a_failure_leaves_nothing_and_is_not_repeated_for_each_submission(empty_cache):
    tried = []

    def fail(folder):
        tried.append(make(folder))
        raise subprocess.CalledProcessError(1, "g++")

    assert [accelerator("a", [], fail) for _ in range(20)] == [None] * 20
    assert (len(tried), list(empty_cache.rglob("fast"))) == (1, [])


def test_an_upgraded_compiler_does_not_get_the_old_one(empty_cache):
    compiler = empty_cache / "g++"
    compiler.write_text("12")
    with eagerly():
        assert accelerator("a", [compiler], make)
    compiler.write_text("13.1")
    assert accelerator("a", [compiler], make) is None


def test_gpp_really_uses_the_precompiled_header_and_copes_when_it_cannot():
    with eagerly():
        self_test(LANGUAGES["cpp"])
    # Only the text of the stand-by header beside it defines this.
    probe = "#include <bits/stdc++.h>\n#ifdef LABJUDGE_NOT_PRECOMPILED\n#warning slow\n#endif\n"
    assert "slow" not in built({"a.cpp": probe + "int main() {}"}).log
    assert printed({"a.cpp": "#define NDEBUG\n#include <map>\n" + probe + "int main() { std::cout << 7; }"}) == "7"


def test_javac_really_uses_the_shared_classes(monkeypatch):
    from labjudge.languages.java import java

    insisting = tuple("-Xshare:on" if flag == "-Xshare:auto" else flag for flag in java._JAVAC)
    with eagerly():
        assert java._shared_classes(LANGUAGES["java"].toolchain())
    monkeypatch.setattr(java, "_JAVAC", insisting)
    assert self_test(LANGUAGES["java"])


def test_a_java_program_really_gets_scanner_from_the_shared_classes(monkeypatch):
    from labjudge.languages.java import java

    with eagerly():
        assert java._library_classes(LANGUAGES["java"].toolchain())
    monkeypatch.setattr(java, "_JVM_FLAGS", (*java._JVM_FLAGS, "-Xlog:class+load"))
    program = "class Usual { public static void main(String[] a) { new java.util.Scanner(System.in); } }"
    loaded = printed({"Usual.java": program})
    assert "java.util.Scanner source: shared objects file" in loaded
    assert "Usual source: file:" in loaded


@pytest.mark.parametrize("damage", [lambda file: file.write_text("ma"), Path.unlink])
def test_a_damaged_one_is_made_again_at_once(empty_cache, damage):
    with eagerly():
        accelerator("a", [], make)
    damage(next(empty_cache.rglob("fast")))
    assert Path(accelerator("a", [], make), "fast").read_text() == "made"


def test_damage_that_leaves_no_trace_is_found_when_a_compilation_fails(empty_cache, monkeypatch):
    monkeypatch.setattr("labjudge.domain.cache._status", lambda path: b"")
    with eagerly():
        accelerator("a", [], make)
    next(empty_cache.rglob("fast")).write_text("mad!")

    def compile_it():
        accelerator("a", [], make)
        return next(empty_cache.rglob("fast")).read_text()

    assert accelerators.with_sound_accelerators(compile_it, failed=lambda text: text != "made") == "made"


@pytest.mark.parametrize("lent", [False, True])
def test_a_runtime_never_gets_one_whose_damage_left_no_trace(empty_cache, monkeypatch, lent):
    monkeypatch.setattr("labjudge.domain.cache._status", lambda path: b"")
    with eagerly():
        copy = Path(accelerator("a", [], make), "fast")
    (copy if lent else next(empty_cache.rglob("fast"))).write_text("mad!")
    assert Path(accelerator("a", [], make, thorough=True), "fast").read_text() == "made"
    assert next(empty_cache.rglob("fast")).read_text() == "made"
