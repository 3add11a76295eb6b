"""The right answer with a prompt is a `format_error`, if it is that on every test. It earns nothing either way."""

import threading
from dataclasses import replace

from labjudge.checkers.checker import Checker
from labjudge.checkers.extra_text import WAYS, Cleaned, Removals, as_text, cleaned, given_text, words_of
from labjudge.domain.messages import say
from labjudge.domain.reports import Counterexample, Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.judge.comparing import comparison, minds_extra_text
from labjudge.problems.tasks.task import JudgedRun, Task

_ANSWER_AND_TEXT = say("slips.answer_and_text")


class ExtraTextWatch:
    """Sees each run, from any thread, while its output is still there. The first that does not fit ends its work."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._ways = {way: Removals() for way in WAYS if minds_extra_text(task)}
        self._known_words: set[str] = set()
        self._lock = threading.Lock()

    def see(self, judged: JudgedRun) -> None:
        with self._lock:
            if not self._ways or judged.check.verdict is not Verdict.WRONG_ANSWER:
                self._ways = {}
                return
            expected, actual = as_text(judged.expected.stdout), as_text(judged.execution.produced.stdout)
            fitting = _right_without_text(self._task, judged.checker, list(self._ways), expected, actual)
            self._ways = {way: self._ways[way] for way in fitting}
            for way, found in fitting.items():
                self._ways[way].add(found)
            if fitting:
                self._known_words |= words_of(expected) | words_of(given_text(judged.case))

    def revised(self, results: tuple[TestResult, ...]) -> tuple[TestResult, ...]:
        if any(result.verdict is not Verdict.WRONG_ANSWER for result in results):
            return results
        if not any(removals.are_extra_text(self._known_words) for removals in self._ways.values()):
            return results
        return tuple(map(_as_format_error, results))


def _as_format_error(result: TestResult) -> TestResult:
    """The checker's "expected 5, got How" would read as a wrong answer."""
    evidence = result.evidence and replace(result.evidence, detail=None)
    return replace(result, verdict=Verdict.FORMAT_ERROR, message=_ANSWER_AND_TEXT, evidence=evidence)


def _right_without_text(
    task: Task, checker: Checker, ways: list[str], expected: str, actual: str
) -> dict[str, Cleaned]:
    accepts = comparison(task, checker)
    if accepts is None:
        return {}
    tried = cleaned(ways, expected, actual)
    return {way: found for way, found in tried.items() if accepts(expected, found.output)}


def was_revised(result: TestResult) -> bool:
    return result.message == _ANSWER_AND_TEXT


def as_checked(result: TestResult) -> TestResult:
    """With the verdict that its checker gave to this one output."""
    return replace(result, verdict=Verdict.WRONG_ANSWER) if was_revised(result) else result


def as_wrong_answer(report: Report) -> Report:
    """For a solution that a problem's author has filed by what the checker says of it."""
    if not any(map(was_revised, report.tests)):
        return report
    return replace(report, verdict=Verdict.WRONG_ANSWER, tests=tuple(map(as_checked, report.tests)))


def revised_example(task: Task, checker: Checker, example: Counterexample) -> Counterexample:
    """For a report that was revised: its counterexample is a `format_error` too, unless it shows another mistake."""
    expected, actual = example.evidence.expected, example.evidence.actual
    if expected and actual and _right_without_text(task, checker, list(WAYS), expected.text, actual.text):
        evidence = replace(example.evidence, detail=None)
        return replace(example, verdict=Verdict.FORMAT_ERROR, message=_ANSWER_AND_TEXT, evidence=evidence)
    return example
