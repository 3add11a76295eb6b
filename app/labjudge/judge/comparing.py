"""Which tests compare a program's plain output with a built-in checker. Only there do slips and marks mean anything."""

from collections.abc import Callable

from labjudge.checkers.checker import Checker
from labjudge.checkers.extra_text import as_bytes
from labjudge.checkers.registry import built_in
from labjudge.domain.cases import Case
from labjudge.domain.verdicts import Verdict
from labjudge.problems.tasks.checking import PlainCheck
from labjudge.problems.tasks.running import PlainRun
from labjudge.problems.tasks.task import Task


def comparison(task: Task, checker: Checker) -> Callable[[str, str], bool] | None:
    """Tells whether an output, the second text, passes for an answer."""
    plain = built_in(checker)
    if plain is None or not isinstance(task.check_step, PlainCheck):
        return None
    return lambda answer, output: plain.check(Case(), as_bytes(answer), as_bytes(output)).verdict is Verdict.ACCEPTED


def minds_extra_text(task: Task) -> bool:
    """A task that runs programs in its own way, as one that ignores prompts does, has chosen what is output."""
    return isinstance(task.run_step, PlainRun)
