import io
import shutil

import pytest

from labjudge.domain.cases import Case
from labjudge.domain.limits import MIB
from labjudge.domain.verdicts import Verdict
from labjudge.judge.verify import verify
from labjudge.languages.registry import LANGUAGES
from labjudge.problems.loading import open_problem
from labjudge.problems.storage.packages import open_package, pack
from tests.fixtures.problem_folders import ADDS, ADDS_SMALL_NUMBERS, CRASHES, SPINS, graded, refusal_of

NEWER = "problem_format_version: 2025-09\n"
TAKES_300_MS = f"import time\nwhile time.process_time() < 0.3:\n    pass\n{ADDS}"
ONE_TEST = {f"data/secret/{name}.{end}": None for name in ("a/1", "b/1", "b/2") for end in ("in", "ans")}


def limits_of(folder):
    return open_problem(folder).tests[0].limits


def test_a_pass_fail_package_is_worth_100_as_a_folder_or_a_zip(write_package, tmp_path):
    folder = write_package()
    problem = open_problem(shutil.make_archive(str(tmp_path / "other"), "zip", folder.parent))
    assert (problem.name, str(problem.title), problem.digest) == ("sum", "Sum", open_problem(folder).digest)
    assert [test.name for test in problem.tests] == ["sample/1", "secret/a/1", "secret/b/1", "secret/b/2"]
    assert [graded(problem, program).score for program in (ADDS, ADDS_SMALL_NUMBERS)] == [100, 0]


def test_a_domjudge_package_needs_no_yaml(write_package):
    ini = "name = 'Sum; of two'\r\ntimelimit=\"2.5\"\r\npoints = 7 ; few\r\ncolor = #ff0000\r\nspecial_run=''"
    files = {
        "domjudge-problem.ini": ini,
        ".timelimit": None,
        "problem_statement/problem.en.tex": None,
        "problem.pdf": "%PDF",
    }
    problem = open_problem(write_package(None, files))
    assert (str(problem.title), problem.max_score, problem.tests[0].limits.cpu_ms) == ("Sum; of two", 7, 2500)
    assert problem.statement("en").media_type == "application/pdf"


def test_limits_are_the_packages_and_the_same_for_every_language(write_package):
    usual, own = (
        limits_of(write_package()),
        limits_of(write_package(f"{NEWER}limits:\n  time_limit: 1.5\n  memory: 9000\n  output: 1")),
    )
    assert (usual.cpu_ms, usual.memory_bytes, usual.output_bytes) == (1000, 2048 * MIB, 8 * MIB)
    assert (own.cpu_ms, own.memory_bytes, own.output_bytes) == (1500, 3584 * MIB, MIB)
    assert LANGUAGES["python"].allowance(usual).cpu_ms == 1000


@pytest.mark.parametrize(
    ("yaml", "cpu_ms"),
    [("name: A", 2000), ("limits:\n  time_multiplier: 7", 3000), (f"{NEWER}limits:\n  time_resolution: 0.5", 1000)],
)
def test_a_time_limit_is_derived_from_the_slowest_accepted_submission(
    write_package, own_cache, monkeypatch, yaml, cpu_ms
):
    files = ONE_TEST | {".timelimit": None, "submissions/accepted/slow.py": TAKES_300_MS}
    folder, packed = write_package(yaml, files), io.BytesIO()
    assert limits_of(folder).cpu_ms == cpu_ms
    monkeypatch.setattr("labjudge.problems.kattis.time_limit._steps_needed", None)
    digest = pack(folder, packed)
    shutil.rmtree(own_cache)
    assert open_package(digest, lambda file: file.write(packed.getvalue()), {}).tests[0].limits.cpu_ms == cpu_ms


def test_a_time_limit_that_cannot_be_derived_is_named(write_package):
    files = {".timelimit": None, "submissions/accepted/adds.py": None, "submissions/accepted/A.kt": "fun main() {}"}
    notes = " ".join(map(str, verify(open_problem(write_package(files=files))).notes))
    assert "no accepted submission could be timed, so it is 5 s" in notes
    assert "accepted/A.kt was not run. Its language (.kt) is not supported." in notes


def test_the_newer_version_gives_arguments_files_hints_and_constants(write_package):
    files = {
        "data/secret/test_group.yaml": "args: [0.10, no, '{{most}}']",
        "data/secret/b/1.yaml": "args: [a b]\nhint: Think of thirteen.",
        "data/secret/b/1.files/words.txt": "w",
        "data/sample/1.out": "three\n",
        "statement/problem.en.md": "At most ${{most}} \\le 10^2$.\n\n{{nextsample}}\n",
    }
    problem = open_problem(write_package(f"{NEWER}name:\n  en: Sum\n  pl: Suma\nconstants:\n  most: 50", files))
    assert [test.case().args for test in problem.tests[:3]] == [(), ("0.10", "no", "50"), ("a b",)]
    assert problem.tests[2].case().files == (("words.txt", b"w"),)
    assert str(problem.tests[2].checker.check(Case(), b"13", b"12").message).endswith("Hint: Think of thirteen.")
    text = problem.statement("pl").content.decode()
    assert text.startswith("# Suma\n\nAt most 50 ≤ 10².\n\n## Przykład")
    assert "three" in text


def test_a_latex_statement_gives_the_title_and_its_pictures(write_package):
    tex = "\\problemname{Sum $10^2$}\\input{more}\\includegraphics{map}"
    files = {
        "problem_statement/problem.en.tex": tex,
        "problem_statement/more.tex": "Add.",
        "problem_statement/map.png": "M",
    }
    problem = open_problem(write_package("license: cc0", files))
    assert problem.statement("en").content.decode().startswith("# Sum 10²\n\nAdd.\n\n![](map.png)")
    assert (str(problem.title), problem.picture("map.png").content) == ("Sum 10²", b"M")


@pytest.mark.parametrize(
    ("yaml", "files", "said"),
    [
        ("validation: custom interactive", {}, "validator"),
        (f"{NEWER}type: [scoring, multi-pass]", {}, "does not support multi-pass problems"),
        (f"{NEWER}type: submit-answer", {}, "submit-answer"),
        (f"{NEWER}allow_file_writing: true", {}, "submissions that write files"),
        ("type: scoring\nscoring:\n  objective: min", {}, "the lowest score wins"),
        ("", {"include/cpp/main.cpp": ""}, "code that is included"),
        ("", {"static_validator/a.py": ""}, "static validators"),
        ("", {"domjudge-problem.ini": "special_compare = float"}, "special_compare"),
        (
            "",
            {"data/secret/testdata.yaml": "grading: custom"},
            "data/secret/testdata.yaml: labjudge does not support custom graders",
        ),
        ("problem_format_version: 2031-01", {}, "“2031-01” is not valid here"),
        ("validation: costum", {}, "Did you mean “custom”?"),
        ("validator_flag: case_sensitive", {}, "Did you mean “validator_flags”?"),
        ("validation: custom", {}, "output_validators/ holds no program"),
        ("name: [", {}, "problem.yaml, line 1, is not valid YAML"),
        ("- a", {}, "must hold keys with values"),
        ("", {".timelimit": "fast"}, ".timelimit, key timelimit: 'fast' is not a number"),
        ("", {"data/secret/a/1.ans": None}, "data/secret/a/1.in has no data/secret/a/1.ans"),
    ],
)
def test_what_is_unsupported_or_malformed_is_named(write_package, yaml, files, said):
    assert said in refusal_of(write_package(yaml, files))


def test_each_folder_of_submissions_gets_its_verdict(write_package):
    files = {
        ".timelimit": "0.3",
        "submissions/submissions.yaml": "accepted/two:\n  entrypoint: start.py",
        "submissions/accepted/two/main.py": CRASHES,
        "submissions/accepted/two/start.py": "import adds",
        "submissions/accepted/two/adds.py": ADDS,
        "submissions/accepted/old.py": "print sum(map(int, raw_input().split()))",
        "submissions/wrong_answer/small.py": ADDS_SMALL_NUMBERS,
        "submissions/time_limit_exceeded/spins.py": SPINS,
        "submissions/run_time_error/crashes.py": CRASHES,
        "submissions/mixed/any.py": ADDS,
    }
    found = verify(open_problem(write_package("name: Sum\noj_tags: [easy]", files)))
    assert found.ok, list(map(str, found.findings))
    assert {each.name.partition("/")[2]: each.verdict for each in found.solutions} == {
        "adds.py": Verdict.ACCEPTED,
        "two": Verdict.ACCEPTED,
        "old.py": Verdict.NOT_RUN,
        "small.py": Verdict.WRONG_ANSWER,
        "spins.py": Verdict.TIME_LIMIT,
        "crashes.py": Verdict.RUNTIME_ERROR,
    }
    assert [
        word in str(note) for word, note in zip(["oj_tags", "mixed/any.py", "Python 2"], found.notes, strict=True)
    ] == [True] * 3


@pytest.mark.parametrize(
    ("path", "program", "rules", "said"),
    [
        ("wrong_answer/a.py", ADDS, "", "should get wrong_answer"),
        ("wrong_answer/a.py", CRASHES, "", "but gets runtime_error"),
        ("run_time_error/a.py", ADDS_SMALL_NUMBERS, "", "should get runtime_error"),
        ("rejected/a.py", ADDS, "", "but gets accepted"),
        (
            "rejected/a.py",
            ADDS_SMALL_NUMBERS,
            "rejected/*.{c,py}:\n  secret/b:\n    permitted: [AC]",
            "gets wrong_answer on secret/b/2",
        ),
        ("own/a.py", ADDS_SMALL_NUMBERS, "own:\n  required: [RTE]", "should get runtime_error"),
    ],
)
def test_a_submission_that_gets_another_verdict_fails_the_package(write_package, path, program, rules, said):
    files = {
        "submissions/accepted/adds.py": None,
        f"submissions/{path}": program,
        "submissions/submissions.yaml": rules,
    }
    [finding] = verify(open_problem(write_package(files=files))).findings
    assert said in str(finding)


@pytest.mark.parametrize("slow_on", [1, 4, 400])
def test_a_wrong_submission_that_is_also_too_slow_gets_a_note(write_package, slow_on):
    program = f"a, b = map(int, input().split())\nwhile a == {slow_on}:\n    pass\nprint(a + b + (a == 6))"
    files = {".timelimit": "0.2", "submissions/wrong_answer/slow.py": program}
    found = verify(open_problem(write_package(files=files)))
    assert found.ok, list(map(str, found.findings))
    assert any("slow.py gets time_limit" in str(note) for note in found.notes)


def test_yaml_escapes_become_text_that_can_be_stored(write_package):
    assert str(open_problem(write_package(r'name: "\ud83d\ude00 \ud83d \0"')).title) == "😀 \ufffd \ufffd"


def test_a_measured_time_limit_that_was_cut_short_in_the_cache_is_not_used(write_package, own_cache):
    folder = write_package("limits:\n  time_multiplier: 40", ONE_TEST | {".timelimit": None})
    measured, packed = limits_of(folder).cpu_ms, io.BytesIO()
    digest = pack(folder, packed)

    def stored_limit():
        return open_package(digest, lambda file: file.write(packed.getvalue())).tests[0].limits.cpu_ms

    assert stored_limit() == measured
    for entry in (next(own_cache.glob("time-limits/*")), next(own_cache.glob("packages/*/files/*/.labjudge-*"))):
        entry.write_text("0.1")
    assert stored_limit() == measured
    assert limits_of(folder).cpu_ms >= 1000
