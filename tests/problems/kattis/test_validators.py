import pytest

from labjudge.domain.cases import Case
from labjudge.domain.verdicts import Verdict
from labjudge.problems.kattis.programs import scripted_program
from labjudge.problems.loading import contents_of, open_problem
from tests.fixtures.problem_folders import ADDS, ADDS_SMALL_NUMBERS, graded, refusal_of

VALIDATOR = """#include <stdio.h>
#include <string.h>
#include "verdicts.h"
int main(int count, char **args) {
    long expected, actual;
    if (count != 6 || strcmp(args[4], "general") || strcmp(args[5], "own")) return 1;
    fscanf(fopen(args[2], "r"), "%ld", &expected);
    return verdict(scanf("%ld", &actual) == 1 && actual == expected);
}
"""
PARTS = {
    "check.c": VALIDATOR,
    "verdicts.h": "int verdict(int right);\n",
    "verdicts.c": "int verdict(int right) { return right ? 42 : 43; }\n",
}
CUSTOM = "validation: custom\nvalidator_flags: general"
OWN_FLAGS = {"data/testdata.yaml": "output_validator_flags: own"}


@pytest.mark.parametrize(
    ("flags", "expected", "actual", "accepted"),
    [
        ("", "Yes  1\n", "yES\n1", True),
        ("", "0.5", "0.50", False),
        ("", "Ż", "ż", False),
        ("case_sensitive", "Yes", "yes", False),
        ("space_change_sensitive", "a b\n", "a  b\n", False),
        ("float_tolerance 1e-3", "0.0314", "3.14000000e-2", True),
        ("float_absolute_tolerance 0.1", "1000", "1001", False),
        ("float_relative_tolerance 0.1", "1000", "1001", True),
        ("float_relative_tolerance 0.1", "0", "0.01", False),
        ("float_relative_tolerance 0.1 float_absolute_tolerance 0.1", "0", "0.01", True),
    ],
)
def test_the_default_validator_follows_its_flags(write_package, flags, expected, actual, accepted):
    checker = open_problem(write_package(f"validator_flags: {flags}")).tests[0].checker
    assert (checker.check(Case(), expected.encode(), actual.encode()).verdict is Verdict.ACCEPTED) == accepted


def test_a_group_inherits_flags_until_it_gives_its_own(write_package):
    files = {
        "data/secret/testdata.yaml": "output_validator_flags: case_sensitive",
        "data/secret/b/testdata.yaml": "output_validator_flags: ''",
    }
    assert [test.checker.ignore_case for test in open_problem(write_package(files=files)).tests] == [
        True,
        False,
        True,
        True,
    ]


def test_a_slip_in_the_flags_is_refused(write_package):
    assert "Did you mean “case_sensitive”?" in refusal_of(write_package("validator_flags: casesensitive"))
    assert "float_tolerance must be followed by a number" in refusal_of(
        write_package("validator_flags: float_tolerance")
    )


@pytest.mark.parametrize(
    ("yaml", "folder", "scripts"),
    [
        (CUSTOM, "output_validators/check", {}),
        (CUSTOM, "output_validators", {}),
        ("problem_format_version: 2025-09\nvalidator_flags: general", "output_validator", {}),
        (CUSTOM, "output_validators/check", {"build": "#!/bin/sh -e\r\ncc -o run *.c\r\nchmod +x run\r\n"}),
        (
            CUSTOM,
            "output_validators/check",
            {"build": "gcc -o it *.c", "run": '#!/bin/sh\n"$(dirname "$0")/it" "$@"\nexit $?'},
        ),
    ],
)
def test_a_validator_of_several_files_is_built_and_given_its_flags(write_package, tier, yaml, folder, scripts):
    files = {f"{folder}/{name}": text for name, text in (PARTS | scripts).items()}
    problem = open_problem(write_package(yaml, files | OWN_FLAGS))
    reports = [graded(problem, program) for program in (ADDS, ADDS_SMALL_NUMBERS)]
    assert [report.verdict for report in reports] == [Verdict.ACCEPTED, Verdict.WRONG_ANSWER], str(reports[0].failure)


@pytest.mark.parametrize("folder", ["output_validators", "output_validators/check"])
def test_a_validator_finds_its_modules_and_data_files(write_package, folder):
    parts = {
        "check.py": "from lookup import known\nexit(42 if known(input()) else 43)\n",
        "lookup.py": "def known(word):\n    return word in open('lists/sums.txt').read().split()\n",
        "lists/sums.txt": "3 9 13 900\n",
        "test.in": "its author's own",
    }
    problem = open_problem(write_package(CUSTOM, {f"{folder}/{name}": text for name, text in parts.items()}))
    verdicts = [graded(problem, program).verdict for program in (ADDS, ADDS_SMALL_NUMBERS)]
    assert verdicts == [Verdict.ACCEPTED, Verdict.WRONG_ANSWER]


def test_every_validator_must_accept(write_package):
    files = {"output_validators/a.py": "exit(42)", "output_validators/b.py": "exit(43)"}
    assert graded(open_problem(write_package(CUSTOM, files)), ADDS).verdict is Verdict.WRONG_ANSWER


def test_a_legacy_validator_that_is_not_asked_for_is_noted_and_unused(write_package):
    problem = open_problem(write_package(files={"output_validators/a.py": "exit(43)"}))
    assert (graded(problem, ADDS).verdict, problem.notes[0].code) == (Verdict.ACCEPTED, "kattis.validator_ignored")


def test_a_scripts_file_is_recoded_only_if_its_name_says_that_it_is_text(write_package):
    folder, saved = write_package(), "żółć\r\n".encode("utf-16")
    (folder / "check").mkdir()
    for name in ("run", "words.txt", "check.h", "table.bin"):
        (folder / "check" / name).write_bytes(saved)
    files = scripted_program(contents_of(folder), "check", {}).files
    assert files["run"] == files["words.txt"] == files["check.h"] == "żółć\n".encode()
    assert files["table.bin"] == saved
