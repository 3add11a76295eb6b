"""The loop that a program is still in when it reaches a limit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from labjudge.domain.cases import Case
from labjudge.domain.limits import Limits
from labjudge.domain.messages import say
from labjudge.domain.reports import Counterexample, Finding, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.attempts import BRIEF_MS, briefly
from labjudge.judge.explanation.loop_counters import with_counters
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.problem import Test
from labjudge.problems.tasks.task import Task

_REPORT = re.compile(rb"^@turns (\d{1,19})((?: \d{1,3}:\d{1,19}:\d{1,19})+)\n", re.MULTILINE)
# The longer run must get at least one doubling further.
_LONGER = 4


@dataclass(frozen=True, slots=True)
class _Loop:
    number: int
    first_turn: int
    late_turns: int


def endless_loop(
    task: Task, source: Source, results: Sequence[tuple[Test, TestResult]], example: Counterexample | None
) -> Finding | None:
    """A line holds no value, so the input may be a secret one."""
    stopped = next((test for test, result in results if result.verdict.exceeded_a_limit), None)
    if not stopped:
        return None
    small = example.case() if example and example.verdict.exceeded_a_limit else None
    loop = loop_on(task, source, small or stopped.case(), stopped.limits)
    if loop and any(result.verdict is Verdict.WRONG_ANSWER for _, result in results):
        return replace(loop, message=say("loops.also_wrong", line=loop.line))
    return loop


def loop_on(task: Task, source: Source, case: Case, limits: Limits) -> Finding | None:
    """Only the main file's loops are counted."""
    counted = with_counters(source.files[source.main], source.language)
    if not counted:
        return None
    text, lines = counted
    program = task.build(replace(source, files={**source.files, source.main: text})).program
    if not program:
        return None
    short = replace(
        briefly(limits, min(BRIEF_MS, limits.cpu_ms // _LONGER)), output_bytes=limits.output_bytes // _LONGER
    )
    with task.runner(program) as runner:
        early, _ = _turns(task, runner, case, replace(short, memory_bytes=limits.memory_bytes // _LONGER))
        late, loops = _turns(task, runner, case, briefly(limits, _LONGER * BRIEF_MS))
    # If more time brings no more turns, it is stuck elsewhere: in a recursion, a `goto` or another file.
    loop = _outermost(loops) if late > early > 0 else None
    if loop is None or loop.number >= len(lines):
        return None
    line = lines[loop.number]
    return Finding("endless_loop", source.main, line, say("loops.still_turning", line=line), say("loops.title"))


def _turns(task: Task, runner: Runner, case: Case, limits: Limits) -> tuple[int, list[_Loop]]:
    """The last report of a run that exceeded a limit: the total, and the loops that were still turning."""
    execution = task.run(runner, case, limits)
    facts = execution.run.facts
    reports = _REPORT.findall(facts.stderr + facts.stderr_end)
    if not (reports and execution.failure and execution.failure.verdict.exceeded_a_limit):
        return 0, []
    total, loops = reports[-1]
    return int(total), [_Loop(*map(int, loop.split(b":"))) for loop in loops.split()]


def _outermost(loops: list[_Loop]) -> _Loop | None:
    """Those inside it do end. It began before them and turns no more often; if those disagree, nothing is said."""
    first = min(loops, key=lambda loop: loop.first_turn)
    return first if all(first.late_turns <= loop.late_turns + 1 for loop in loops) else None
