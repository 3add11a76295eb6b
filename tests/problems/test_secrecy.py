import pytest

from labjudge.domain.cases import Case
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.judge.verify import verify
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from labjudge.problems.secrecy import SecretInputs

GENERATOR = 'generator = { program = "g.py", max_size = 3 }\n'
FILES = {"g.py": "import sys\nprint(sys.argv[1])\n", "secret/one.in": "1\n", "secret/two.in": "2\n"}


def counterexample(problem, python):
    source = read_upload("mine.py", python.encode())
    return explain(problem, source, grade(problem, source)).counterexample


def test_an_input_is_secret_in_any_spacing_unless_it_is_also_a_sample(write_problem):
    secret = SecretInputs(open_problem(write_problem(files={"secret/again.in": "1 2\n"})).tests)
    cases = [Case(stdin=b"4\n5"), Case(stdin=b"45\n"), Case(("x",), b"4 5\n"), Case(stdin=b"1 2\n")]
    assert [case in secret for case in cases] == [True, False, False, False]


@pytest.mark.parametrize(
    ("key", "shown", "note"),
    [("", "3\n", "verify.secrets_passed_over"), ("show_generated_secrets = true", "1\n", "verify.secrets_shown")],
)
def test_a_generated_input_that_is_a_secret_test_is_shown_only_if_the_author_allows_it(write_problem, key, shown, note):
    problem = open_problem(write_problem(GENERATOR + key, FILES))
    found = counterexample(problem, "print(0)")
    assert (found.evidence.input.text, found.secret) == (shown, False)
    assert [(each.code, each.params) for each in verify(problem).notes] == [(note, {"count": 2, "total": 3})]


def test_a_program_that_fails_only_on_secret_inputs_is_shown_none(write_problem):
    wrong_on_one = "total = sum(map(int, input().split()))\nprint(0 if total == 1 else total)"
    assert counterexample(open_problem(write_problem(GENERATOR, FILES)), wrong_on_one).secret


def test_hanoi_shows_a_small_input_that_is_no_secret_test():
    problem = open_problem("hanoi")
    solver = problem.reference.read_text()
    found = counterexample(problem, f"import sys\nif sys.argv[2:] == ['1', '2']:\n    sys.exit()\n{solver}")
    assert (found.evidence.args, found.secret) == (("2", "1", "2"), False)
