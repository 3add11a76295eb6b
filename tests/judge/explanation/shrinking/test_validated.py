import json
from dataclasses import asdict

from labjudge.domain.views import Feedback, view
from labjudge.judge import explaining
from labjudge.judge.grading import grade
from labjudge.judge.verify import verify
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem

VALIDATES = """#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {
    int number, read = 0, least = count > 1 ? atoi(arguments[1]) : 1;
    while (scanf("%d", &number) == 1) read++;
    if (read < least) fprintf(stderr, "too few numbers");
    return feof(stdin) && read >= least ? 42 : 43;
}
"""
WITH_VALIDATOR = 'validator = "validator.c"\n'
FILES = {"validator.c": VALIDATES, "secret/large/1.in": "7351 -8642 9173\n"}


def adds(term):
    loop = f'while (scanf("%d", &n) == 1) sum += {term};'
    return f'#include <stdio.h>\nint main() {{ int n, sum = 0; {loop} printf("%d\\n", sum); }}'


def explained(folder, term):
    problem, source = open_problem(folder), read_upload("mine.c", adds(term).encode())
    report = grade(problem, source)
    explanation = explaining.explain(problem, source, report)
    assert explanation.failure is None
    return explanation, view(report, explanation, Feedback.FULL, "en")


def test_a_secret_test_shrinks_to_an_input_that_the_student_sees(write_problem):
    _, shown = explained(write_problem(WITH_VALIDATOR, FILES), "n < 0 ? -n : n")
    assert (shown.counterexample.input, shown.counterexample.expected) == ("-1\n", "-1\n")


def test_a_value_that_would_not_shrink_stays_secret(write_problem):
    explanation, shown = explained(write_problem(WITH_VALIDATOR, FILES), "n == 7351 ? 0 : n")
    assert explanation.counterexample.evidence.input.text == "7351\n"
    assert "7351" not in json.dumps(asdict(shown) | {"problem_digest": "", "tests": ""})


def test_arguments_that_the_validator_ignores_stay_as_they_are_and_secret(write_problem):
    explanation, _ = explained(write_problem(WITH_VALIDATOR, FILES | {"secret/large/1.args": "-77"}), "n < 0 ? 0 : n")
    assert explanation.counterexample.evidence.args == ("-77",)
    assert explanation.counterexample.secret


def test_a_package_shrinks_under_its_validators_flags(write_package):
    files = {
        "input_validators/validator.c": VALIDATES,
        "data/secret/testdata.yaml": "input_validator_flags: '2'\n",
        "data/secret/b/2.in": "7351 -8642 9173\n",
        "data/secret/b/2.ans": "7882\n",
    }
    _, shown = explained(write_package(files=files), "n < 0 ? 0 : n")
    assert sorted(shown.counterexample.input.split()) == ["-1", "0"]


def test_a_package_whose_validator_cannot_run_is_graded_and_verified_without_it(write_package):
    folder = write_package(files={"input_validators/check.ctd": "INT(1, 9)\n"})
    assert explained(folder, "n % 100")[0].counterexample.secret
    verification = verify(open_problem(folder))
    assert verification.ok
    assert "validation.unusable" in [note.code for note in verification.notes]


def test_verify_names_a_test_that_the_validator_rejects(write_problem):
    verification = verify(open_problem(write_problem(WITH_VALIDATOR, FILES | {"secret/empty.in": "\n"})))
    [finding] = verification.findings
    assert finding.render("en") == "The test secret/empty is not a valid input. validator.c rejects it. too few numbers"


def test_verify_refuses_a_validator_that_exits_with_zero(write_problem):
    verification = verify(open_problem(write_problem('validator = "v.py"\n', {"v.py": "pass\n"})))
    assert "must exit with 42" in verification.findings[0].render("en")


def test_an_explanation_ends_quietly_when_its_time_is_up(write_problem, monkeypatch):
    monkeypatch.setattr(explaining, "MAX_SECONDS", 0)
    assert explained(write_problem(WITH_VALIDATOR, FILES), "n < 0 ? 0 : n")[0].counterexample is None
