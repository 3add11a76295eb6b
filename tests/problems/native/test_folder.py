import subprocess
import sys

import pytest

from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.domain.limits import MIB
from labjudge.domain.verdicts import Verdict
from labjudge.problems.files import testfiles
from labjudge.problems.files.saved import MAX_TEXT_BYTES
from labjudge.problems.loading import bundled_names, open_problem
from tests.fixtures.problem_folders import ADDS, ADDS_SMALL_NUMBERS, FOLDER, graded, refusal_of

GROUPS = "[groups.small]\npoints = 40\n[groups.large]\npoints = 60\n"


def test_an_empty_manifest_makes_a_problem_worth_100(write_problem):
    problem = open_problem(write_problem())
    assert (problem.name, str(problem.title), problem.max_score) == ("sum", "sum", 100)
    assert [graded(problem, program).score for program in (ADDS, ADDS_SMALL_NUMBERS)] == [100, 0]


def test_samples_run_first_then_groups_as_listed_with_numbers_in_order(write_problem):
    problem = open_problem(write_problem(GROUPS, {"secret/small/10.in": "1", "secret/small/2.in": "1"}))
    names = ["sample/1", "secret/small/1", "secret/small/2", "secret/small/10", "secret/large/1"]
    assert [test.name for test in problem.tests] == names
    assert problem.groups[0].tests == tuple(names[:4])
    assert graded(problem, ADDS_SMALL_NUMBERS).score == 40


def test_groups_without_points_share_100(write_problem):
    problem = open_problem(write_problem("[groups.samples]\n[groups.small]\n[groups.large]\n"))
    assert ([group.points for group in problem.groups], problem.max_score) == ([33.33, 33.34, 33.33], 100)


def test_a_group_or_a_pattern_changes_only_the_limits_that_it_names(write_problem):
    toml = f'{GROUPS}limits = {{ time = 5 }}\n[limits]\nmemory = 64\n[limits.tests]\n"*/1" = {{ output = 1 }}\n'
    limits = {test.name: test.limits for test in open_problem(write_problem(toml, {"secret/small/2.in": ""})).tests}
    seen = {name: (each.cpu_ms, each.memory_bytes // MIB, each.output_bytes // MIB) for name, each in limits.items()}
    assert (seen["secret/small/2"], seen["secret/large/1"]) == ((1000, 64, 16), (5000, 64, 1))


def test_a_test_has_arguments_input_and_files(write_problem):
    picture = b"\x89PNG\r\n\x1a\n\x00\x01"
    files = {
        "secret/t.args": '3 "two words"\r\n',
        "secret/t.in": "7\n",
        "secret/t.files/deep/words.txt": "a\r\nb\r\n",
        "secret/t.files/p.png": picture,
    }
    test = open_problem(write_problem('input_file = "input.txt"', files)).tests[-1]
    given = (("deep/words.txt", b"a\nb\n"), ("p.png", picture), ("input.txt", b"7\n"))
    assert test.case() == Case(("3", "two words"), b"7\n", given)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1250"),
    ],
)
@pytest.mark.parametrize("spell", [str, str.upper])
def test_files_as_people_save_them_give_the_same_problem(write_problem, save, spell):
    clean = {
        "problem.toml": f'title = "Żółć"\nchecker = "exact"\n{GROUPS}',
        **{f"{name}.in": "zażółć gęślą\n1 2\n" for name in ("sample/1", "secret/small/1", "secret/large/1")},
        **{f"{name}.ans": "jaźń i źdźbło\n3\n" for name in ("sample/1", "secret/small/1", "secret/large/1")},
        "sample/1.args": "1 2 3\n",
    }

    def seen(files):
        problem = open_problem(write_problem(base=files))
        tests = [(test.name.lower(), test.case(), test.checker, problem.answers.to(test)) for test in problem.tests]
        return problem.title, [group.points for group in problem.groups], tests

    assert seen({spell(name): save(text) for name, text in clean.items()}) == seen(clean)


def test_keys_and_choices_are_read_in_any_letter_case(write_problem):
    problem = open_problem(write_problem('Checker = { Name = "Tokens", Ignore-Case = true }\n[LIMITS]\nTime = 2\n'))
    assert problem.tests[0].limits.cpu_ms == 2000
    assert problem.tests[0].checker.check(Case(), b"yes", b"YES").verdict is Verdict.ACCEPTED


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ('titel = "A"', "problem.toml, key titel: there is no such key here. Did you mean “title”?"),
        (
            'checker = "unordered_block"',
            "key checker: “unordered_block” is not valid here. Did you mean “unordered-blocks”?",
        ),
        ('checker = "zzz"', "Choose from: tokens, exact, trimmed, unordered-lines, unordered-blocks."),
        (
            "checker = { tolerance = 0.1 }",
            "key checker.tolerance: there is no such key here. Did you mean “float_tolerance”?",
        ),
        ("checker = { ignore_case = 1 }", "key checker.ignore_case: 1 is neither true nor false"),
        ('checker = "check.py"', "key checker: the problem has no file “check.py”"),
        ('puzzle = "samotnk"', "Did you mean “samotnik”?"),
        ('puzzle = "samotnik"\nchecker = "exact"', "cannot stand beside the key puzzle"),
        ('reference = "accepted/add.py"', "Did you mean “accepted/adds.py”?"),
        ('input_file = "../x"', "key input_file: give a plain file name"),
        ("title = 3", "key title: this must be text in quotes, not 3"),
        ('title = "A"\nTitle = "B"', "given twice"),
        ("limits = 3", "key limits: this must be a table"),
        (
            "[limits]\ntime = 1000",
            "key limits.time: 1000 is not between 0.1 and 300 s; the nearest valid value is 300.",
        ),
        ('[limits]\ntime = "2s"', "key limits.time: '2s' is not a number"),
        ('[limits]\nmemory = "256MB"', "from 16 to 3584 MiB"),
        ("time = 2", "key time: there is no such key here. It is written as in `limits = { time = 2 }`"),
        ("float_tolerance = 0.1", 'checker = { name = "tokens", float_tolerance'),
        ('[limits]\ntime = 2\nchecker = "exact"', "key limits.checker: there is no such key here. Move it to the top"),
        ('reference = "x.c"', "Choose from: accepted/adds.py."),
        ("title = Sum", "“title = Sum”. Text and file names go in straight quotes"),
        ("[limits]\ntime = nan", "is not a number"),
        ("[limits]\ntime_limit = 2", "Did you mean “time”?"),
        ("[limits]\ntime = 1,5", "problem.toml, line 2, is not valid TOML"),
        ("[groups.small]\npoints = 0", "key groups.small.points: 0 is not between 0.01 and"),
        ("[groups.small]\npoints = 1\n[groups.large]", "key groups.large.points: it is missing"),
        ("[groups.small]", "the test secret/large/1 is in no group"),
        ("[groups.smal]", "Did you mean “secret/small”?"),
        ('[groups.a]\ntests = ["secret/lage/*"]', "no test matches “secret/lage/*”"),
        ('[groups.a]\ntests = ["secret"]\npart = "x"', "key groups.a.part: “x” is not valid here"),
        ('[solutions."accepted/ads.py"]', "Did you mean “accepted/adds.py”?"),
        ('[solutions."accepted/adds.py"]\nhint = "No."', "a hint is matched by wrong output"),
    ],
)
def test_a_slip_in_the_manifest_is_named_with_its_key(write_problem, toml, said):
    assert said in refusal_of(write_problem(toml))


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"secret/2.in.txt": "1"}, "secret/2.in.txt is no part of a test"),
        ({"secret/02.ans": "1"}, "secret/02.ans answers no test"),
        ({"samples/2.in": "1"}, "The tests in samples/ would never run"),
        ({"sample/1.IN": "1"}, "the same file of one test"),
        ({"sample/1.args": "'open"}, "sample/1.args have an unclosed quote"),
        ({"sample/1.args": "x" * 100_000}, "sample/1.args has 97.7 KiB; the limit is 16 KiB"),
        ({"reference/accepted/adds.py": None}, "The test secret/large/1 has no answer"),
        ({"reference/wrong_answers/a.py": ""}, "Did you mean “wrong_answer”?"),
        ({"reference/a.py": ""}, "Move reference/a.py into the folder of the verdict"),
        ({name: None for name in FOLDER if name[:2] in ("sa", "se")}, "sum has no tests"),
        ({"problem.toml": None}, "is not a problem"),
        ({"problem.toml": "#" * (MAX_TEXT_BYTES + 1)}, "the limit is 1 MiB"),
        ({"problem.toml": "a = " + "[" * 100_000}, "is not valid TOML"),
    ],
)
def test_a_file_that_would_be_passed_over_is_refused(write_problem, files, said):
    assert said in refusal_of(write_problem(files=files))


def test_files_just_under_their_limits_are_read(write_problem):
    longest = "x" * (testfiles.MAX_ARGUMENT_BYTES - 1)
    problem = open_problem(write_problem("#" * MAX_TEXT_BYTES, {"sample/1.args": longest}))
    assert problem.tests[0].case().args == (longest,)


def test_the_number_of_tests_is_limited(write_problem, monkeypatch):
    monkeypatch.setattr(testfiles, "MAX_TESTS", 3)
    assert len(open_problem(write_problem()).tests) == 3
    assert "has 4 tests; the limit is 3" in refusal_of(write_problem(files={"secret/4.in": ""}))


def test_every_part_of_a_test_must_be_scored(write_problem):
    toml = 'puzzle = "jigsaw"\n[groups.all]\ntests = ["*"]\npart = "corners"\n'
    assert "no group scores the part “roughness” of the test sample/1" in refusal_of(write_problem(toml))


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("samotnk", {}, "Did you mean “samotnik”?"),
        ("", {}, "There is no bundled problem"),
        ("samotnik", {"duplicate": "once"}, "Did you mean “duplicates”?"),
        ("samotnik", {"duplicates": "one"}, "Did you mean “once”?"),
        ("hanoi", {"duplicates": "once"}, "hanoi has no settings"),
    ],
)
def test_an_unknown_problem_or_setting_is_refused_with_the_nearest(name, settings, said):
    with pytest.raises(Refusal, match=said):
        open_problem(name, settings)


def test_opening_a_problem_imports_nothing_heavy():
    code = f"""
import sys
from labjudge.problems.loading import open_problem
for name in {bundled_names()}: open_problem(name)
print(*{{"pydantic", "yaml", "jinja2", "pylatexenc", "markdown_it", "labjudge.sandbox.sandbox"}} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split() == []


@pytest.mark.parametrize("content", [b"A\0B\0C\0" * 3, b"\xff\xfeA\0", b"A\r\nB", b"\xb9\xea"])
def test_a_file_for_the_working_folder_is_recoded_only_if_its_name_says_text(write_problem, content):
    names = ("numbers.bin", "numbers.dat", "numbers", "numbers.TXT")
    problem = open_problem(write_problem(files={f"sample/1.files/{name}": content for name in names}))
    assert [name for name, given in problem.tests[0].case().files if given != content] == ["numbers.TXT"]
