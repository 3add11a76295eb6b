"""Runs a compiled program on a problem's tests, on one core or several."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.messages import Message
from labjudge.domain.reports import TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.judge.format_errors import ExtraTextWatch
from labjudge.judge.results import evidence_of, result_of
from labjudge.judge.schedule import Schedule
from labjudge.languages.language import Program
from labjudge.languages.running import Runner
from labjudge.problems.problem import Problem, Test

Progress = Callable[[int, int], None]

# Evidence is a few kilobytes a test, so beyond the samples only the first failures keep it.
FAILURES_WITH_EVIDENCE = 10


class TestRun:
    def __init__(self, problem: Problem, tests: Sequence[Test], program: Program, progress: Progress | None) -> None:
        self._problem, self._tests, self._program, self._progress = problem, tests, program, progress
        self._schedule = Schedule(tests, problem.groups, gives_up_early=problem.gives_up_early)
        self._remarks: dict[str, Message | None] = {}
        self._extra_text = ExtraTextWatch(problem.task)
        self._extra_text_in_samples = ExtraTextWatch(problem.task)
        self._lock = threading.Lock()
        self._faults: list[BaseException] = []

    def run(self, cores: int) -> tuple[TestResult, ...]:
        """The first test runs alone, as its result may cancel all the others."""
        others: list[threading.Thread] = []
        try:
            with self._problem.task.runner(self._program) as runner:
                self._run_next(runner)
                if self._schedule.has_more():
                    for _ in range(min(cores, len(self._tests) - 1) - 1):
                        others.append(threading.Thread(target=self._help, daemon=True))
                        others[-1].start()
                while self._run_next(runner):
                    pass
        except BaseException:
            with self._lock:
                self._schedule.stop()
            raise
        finally:
            for thread in others:
                thread.join()
        if self._faults:
            raise self._faults[0]
        return self._extra_text.revised(_with_less_evidence(self._schedule.settled))

    def samples_alone(self, results: Sequence[TestResult]) -> tuple[TestResult, ...]:
        """Their results had no other test run, if those differ: whether text is extra is decided over all tests."""
        alone = self._extra_text_in_samples.revised(tuple(each for each in self._schedule.settled if each.sample))
        return () if alone == tuple(each for each in results if each.sample) else alone

    def remarks(self) -> tuple[Message, ...]:
        passed = [result.name for result in self._schedule.settled if result.verdict is Verdict.ACCEPTED]
        puzzle = self._problem.puzzle
        return puzzle.remarks([self._remarks[name] for name in passed]) if puzzle else ()

    def _help(self) -> None:
        try:
            with self._problem.task.runner(self._program) as runner:
                while self._run_next(runner):
                    pass
        except BaseException as fault:
            with self._lock:
                self._faults.append(fault)
                self._schedule.stop()

    def _run_next(self, runner: Runner) -> bool:
        with self._lock:
            position = self._schedule.take()
        if position is None:
            return False
        result = self._judge(runner, self._tests[position])
        with self._lock:
            self._schedule.finish(position, result)
            if self._progress:
                self._progress(len(self._schedule.settled), len(self._tests))
        return True

    def _judge(self, runner: Runner, test: Test) -> TestResult:
        problem = self._problem
        try:
            judged = problem.task.judge(runner, test.case(), problem.answers.to(test), test.limits, test.checker)
        except JudgeFailure as failure:
            return TestResult(test.name, Verdict.JUDGE_ERROR, test.sample, staff_note=failure.message)
        self._extra_text.see(judged)
        if test.sample:
            self._extra_text_in_samples.see(judged)
        self._remarks[test.name] = judged.check.remark
        evidence = None if judged.check.verdict is Verdict.ACCEPTED else evidence_of(judged, problem.puzzle)
        return result_of(judged, test, evidence)


def _with_less_evidence(results: Sequence[TestResult]) -> tuple[TestResult, ...]:
    late = set([result.name for result in results if result.evidence and not result.sample][FAILURES_WITH_EVIDENCE:])
    return tuple(replace(result, evidence=None) if result.name in late else result for result in results)
