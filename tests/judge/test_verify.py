import pytest
from pydantic import TypeAdapter

from labjudge.domain.verdicts import Verdict
from labjudge.judge.verify import Verification, verify
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import ADDS, ADDS_SMALL_NUMBERS, CRASHES, graded

WRONG = {"reference/wrong_answer/small-only.py": ADDS_SMALL_NUMBERS}
DECLARED = '[solutions."wrong_answer/small-only.py"]\n'
SLOW = f"import time\nwhile time.process_time() < 0.25:\n    pass\n{ADDS}"


def test_a_sound_problem_passes_and_its_hint_is_a_diagnosis(write_problem):
    files = WRONG | {"reference/runtime_error/crashes.py": CRASHES, "reference/accepted/a.rs": "fn main() {}"}
    steps = []
    found = verify(
        open_problem(write_problem(f'{DECLARED}hint = "Mind large numbers."', files)), lambda *step: steps.append(step)
    )
    assert (found.ok, found.findings, steps[-1]) == (True, (), (5, 5))
    assert [(each.name, each.verdict, each.diagnosis) for each in found.solutions] == [
        ("accepted/a.rs", Verdict.NOT_RUN, None),
        ("accepted/adds.py", Verdict.ACCEPTED, None),
        ("runtime_error/crashes.py", Verdict.RUNTIME_ERROR, None),
        ("wrong_answer/small-only.py", Verdict.WRONG_ANSWER, "small_only"),
    ]
    assert [str(note) for note in found.notes] == ["accepted/a.rs was not run. Its language (.rs) is not supported."]
    stored = TypeAdapter(Verification)
    assert str(stored.validate_json(stored.dump_json(found)).notes[0]) == str(found.notes[0])


@pytest.mark.parametrize(
    ("toml", "files", "said"),
    [
        ("", {"reference/wrong_answer/a.py": ADDS}, "wrong_answer/a.py should get wrong_answer, but gets accepted"),
        (
            "",
            {"reference/accepted/b.py": ADDS_SMALL_NUMBERS},
            "should get accepted, but gets wrong_answer. On secret/large/1",
        ),
        ("", {"reference/accepted/b.py": ""}, "accepted/b.py was not run"),
        ("", {"sample/1.ans": "4"}, "sample/1.ans disagrees"),
        (f'{DECLARED}diagnosis = "overflow"', WRONG, "should get the diagnosis overflow, but gets none"),
        (f"{DECLARED}score = 40", WRONG, "should score 40, but scores 0"),
        (
            "[limits]\ntime = 0.2",
            {"reference/accepted/b.py": SLOW},
            "more than a third of the 0.6 s that it is allowed",
        ),
        (
            "[limits]\nmemory = 64",
            {"reference/accepted/b.py": f"kept = b'x' * 40_000_000\n{ADDS}"},
            "a third of the memory limit",
        ),
        ("[limits]\noutput = 0.01", {"secret/big.in": "9" * 4000}, "a third of the output limit"),
        ('generator = { program = "g.py", max_size = 1 }', {"g.py": CRASHES}, "g.py failed for size 1 and seed 1"),
        ('generator = { program = "g.py", max_size = 1 }', {"g.py": "print('x')"}, "failed on a generated input"),
        (
            'generator = { program = "g.py", max_size = 1 }',
            {"g.py": "import time\nprint(time.time_ns())"},
            "prints different inputs",
        ),
        ("", {"statement.pl.md": "<!-- if a = b -->"}, "“a” is not a setting"),
    ],
)
def test_a_fault_is_reported_once_with_its_cause(write_problem, toml, files, said):
    found = verify(open_problem(write_problem(toml, files)))
    assert not found.ok
    assert [said in str(finding) for finding in found.findings] == [True], list(map(str, found.findings))


def test_a_test_that_the_puzzle_calls_malformed_is_a_fault(write_problem):
    found = verify(open_problem(write_problem('puzzle = "samotnik"')))
    assert str(found.findings[0]).startswith("The test sample/1 is not a valid input.")


def test_a_problem_of_answer_files_alone_passes_with_notes(write_problem):
    found = verify(open_problem(write_problem(base={"problem.toml": "", "secret/1.in": "", "secret/1.ans": "Hello"})))
    assert (found.ok, [note.code for note in found.notes]) == (
        True,
        ["verify.no_sample", "verify.no_statement", "verify.nothing_accepted"],
    )


@pytest.mark.parametrize(
    ("checker", "said"),
    [
        ("exit(42 if int(input()) else 43)", "the checker fails instead of rejecting it"),
        ("exit(42 if open('test.in').read() == '1 2\\n' or open(0).read() else 43)", "accepts any nonsense"),
    ],
)
def test_a_checker_that_mishandles_nonsense_is_noted(write_problem, checker, said):
    found = verify(open_problem(write_problem('checker = "c.py"', {"c.py": checker})))
    assert (found.ok, [said in str(note) for note in found.notes]) == (True, [True])


def test_an_input_without_its_last_line_end_is_noted(write_problem):
    [note] = verify(open_problem(write_problem(files={"secret/2.in": "1 2"}))).notes
    assert str(note).startswith("The input of secret/2 does not end with a line break")


@pytest.mark.parametrize(
    ("toml", "files"),
    [
        ("", {"reference/accepted/adds.py": "input()\n", "sample/1.ans": None}),
        ('checker = "c.py"', {"c.py": "exit(42)"}),
    ],
)
def test_a_problem_that_a_silent_program_would_pass_is_refused_and_still_opens(write_problem, toml, files):
    problem = open_problem(write_problem(toml, files))
    assert [finding.code for finding in verify(problem).findings] == ["verify.silence_passes"]
    assert graded(problem, "pass").score == 100


def test_each_group_that_a_silent_program_would_pass_is_noted(write_problem):
    only_small = "total = sum(map(int, input().split()))\nif total < 100:\n    print(total)\n"
    folder = write_problem("[groups.small]\n[groups.large]", {"reference/accepted/adds.py": only_small})
    found = verify(open_problem(folder))
    assert found.ok
    assert [str(note) for note in found.notes] == ["A program that prints nothing would score 50 in the group large."]
