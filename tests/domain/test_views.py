import pytest
from pydantic import TypeAdapter

from labjudge.domain.figures import Figure
from labjudge.domain.messages import say, verbatim
from labjudge.domain.reports import Counterexample, Diagnosis, Evidence, Explanation, Finding, Report, TestResult
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback, view


def evidence(word):
    stream = excerpt(word.encode())
    return Evidence((word,), stream, stream, stream, stream, verbatim(word), (Figure(verbatim(word), (word,)),))


def failed(name, word, sample):
    message = say("judge.fault", reason=verbatim("counts"))
    note = verbatim("SECRET")
    return TestResult(name, Verdict.WRONG_ANSWER, sample, message=message, evidence=evidence(word), staff_note=note)


TESTS = (failed("sample/1", "SAMPLE", True), failed("secret/1", "SECRET", False))
REPORT = Report("p", "digest", "c", Verdict.WRONG_ANSWER, 0, 100, tests=TESTS)


def explanation(word, secret):
    example = Counterexample(Verdict.WRONG_ANSWER, evidence(word), files={word: excerpt(word.encode())}, secret=secret)
    return Explanation(Diagnosis("slip", verbatim("HINT"), "secret/1"), example, verbatim("SECRET"))


@pytest.mark.parametrize(
    ("feedback", "seen"),
    [
        (Feedback.SCORE, set()),
        (Feedback.TESTS, {"counts", "SAMPLE"}),
        (Feedback.FULL, {"counts", "SAMPLE", "HINT", "GENERATED"}),
        (Feedback.STAFF, {"counts", "SAMPLE", "HINT", "GENERATED", "SECRET"}),
    ],
)
def test_each_level_of_feedback_shows_its_own_and_no_more(feedback, seen):
    shown = repr(view(REPORT, explanation("GENERATED", secret=False), feedback, "en"))
    assert {word for word in ("counts", "SAMPLE", "HINT", "GENERATED", "SECRET") if word in shown} == seen


def test_a_diagnosis_names_the_test_that_it_quotes():
    shown = view(REPORT, explanation("GENERATED", secret=False), Feedback.STAFF, "en")
    assert shown.diagnosis.message == "HINT SECRET (That is on test secret/1.)"


def test_a_secret_counterexample_is_for_staff_alone():
    secret = explanation("SECRET", secret=True)
    assert view(REPORT, secret, Feedback.FULL, "en").counterexample is None
    assert view(REPORT, secret, Feedback.STAFF, "en").counterexample.input == "SECRET"


def test_a_stored_report_reads_as_it_did_before_it_was_stored():
    adapter = TypeAdapter(Report)
    stored = adapter.validate_json(adapter.dump_json(REPORT))
    assert view(stored, None, Feedback.STAFF, "pl") == view(REPORT, None, Feedback.STAFF, "pl")


@pytest.mark.parametrize(
    ("feedback", "secret", "said"),
    [
        (Feedback.SCORE, False, []),
        (Feedback.TESTS, False, []),
        (Feedback.FULL, False, ["values"]),
        (Feedback.FULL, True, ["plain"]),
        (Feedback.STAFF, True, ["values edit"]),
    ],
)
def test_a_finding_keeps_its_edit_and_a_secret_tests_values_for_staff(feedback, secret, said):
    plain, title, values, edit = map(verbatim, ("plain", "title", "values", "edit"))
    found = Finding("out_of_bounds", "a.c", 7, plain, title, values, secret, edit)
    shown = view(REPORT, Explanation(findings=(found,)), feedback, "en")
    assert [finding.message for finding in shown.findings] == said
