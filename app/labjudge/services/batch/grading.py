"""Grades many programs side by side. Whatever goes wrong with one becomes its result, and the rest go on."""

import multiprocessing
import os
import re
import signal
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from functools import cache

from labjudge.domain.errors import LabjudgeError, Refusal
from labjudge.domain.messages import Lang, Message, say
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback, ReportView, view
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.problems.loading import open_problem
from labjudge.problems.problem import Problem
from labjudge.services.batch.hand_ins import HandIn
from labjudge.services.batch.results import Result

_CAUSE = r"(?i)error:|fatal:|undefined reference|multiple definition"
# The linker's closing line, its way to say that there is no `main`, and a quoted line of the source.
_NO_CAUSE = r"^collect2: |undefined reference to .main'|^ *\d* \| "


@dataclass(frozen=True, slots=True)
class Batch:
    problem: str
    settings: Mapping[str, str]
    lang: Lang
    explaining: bool = True


def grade_all(batch: Batch, hand_ins: Sequence[HandIn], jobs: int) -> Iterator[Result]:
    """Results as they finish. Checkers and diagnoses are Python, so threads would share one core between them.

    Each process is a pool of its own, because a pool that loses a process fails all the work that it holds.
    """
    waiting = list(reversed(hand_ins))
    idle = [_process() for _ in range(min(jobs, len(waiting)))]
    busy: dict[Future[Result], tuple[HandIn, ProcessPoolExecutor]] = {}
    try:
        while waiting or busy:
            while waiting and idle:
                hand_in, process = waiting.pop(), idle.pop()
                busy[process.submit(_grade_one, batch, hand_in)] = hand_in, process
            for finished in wait(busy, return_when=FIRST_COMPLETED).done:
                hand_in, process = busy.pop(finished)
                died = isinstance(finished.exception(), BrokenExecutor)
                idle.append(_process() if died else process)
                yield _judge_error(hand_in, say("batch.process_died"), batch.lang) if died else finished.result()
    finally:
        for process in idle + [process for _, process in busy.values()]:
            process.shutdown(cancel_futures=True)


def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_end_with_the_parent)


def _end_with_the_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


@cache
def _opened(problem: str, settings: tuple[tuple[str, str], ...]) -> Problem:
    return open_problem(problem, dict(settings))


def _grade_one(batch: Batch, hand_in: HandIn) -> Result:
    try:
        return _graded(batch, hand_in)
    except LabjudgeError as error:
        return _judge_error(hand_in, error.message, batch.lang)
    except Exception as error:
        return _judge_error(hand_in, say("batch.crashed", error=printable(repr(error))[:300]), batch.lang)


def _graded(batch: Batch, hand_in: HandIn) -> Result:
    started = time.monotonic()
    problem = _opened(batch.problem, tuple(batch.settings.items()))
    try:
        source = hand_in.read(problem.task.shapes)
    except Refusal as refusal:
        if refusal.message.code in ("upload.no_compiler", "upload.unreadable"):
            raise  # this machine's fault, not the student's
        return Result(hand_in.student, None, None, refusal.message.render(batch.lang))
    report = grade(problem, source)
    explanation = explain(problem, source, report) if batch.explaining and report.needs_explanation else None
    seen = view(report, explanation, Feedback.STAFF, batch.lang)
    seconds = round(time.monotonic() - started, 3)
    return Result(hand_in.student, seen.verdict, seen.score, _gist(seen), source.digest, seconds, seen)


def _gist(report: ReportView) -> str:
    if report.diagnosis:
        return report.diagnosis.message
    if report.verdict is Verdict.COMPILE_ERROR:
        return _first_compile_error(report)
    failed = (test for test in report.tests if test.verdict.is_failure)
    return report.failure or next((f"{test.name}: {test.message}" for test in failed), "")


def _first_compile_error(report: ReportView) -> str:
    """Where the compiler's words name no cause, as when `main` is missing, the judge's last remark does."""
    lines = [line.strip() for line in report.compile_log.splitlines() if not re.search(_NO_CAUSE, line)]
    errors = [line for line in lines if re.search(_CAUSE, line)]
    return next(iter([*errors, *report.remarks[-1:], *lines]), "")


def _judge_error(hand_in: HandIn, why: Message, lang: Lang) -> Result:
    return Result(hand_in.student, Verdict.JUDGE_ERROR, None, why.render(lang))
