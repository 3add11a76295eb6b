"""Which tests compare a program's plain output with a built-in checker. Only there do slips and marks mean anything."""

from collections.abc import Callable

from labjudge.checkers.checker import Checker
from labjudge.checkers.extra_text import as_bytes
from labjudge.checkers.registry import built_in
from labjudge.domain.cases import Case, Produced
from labjudge.domain.verdicts import Verdict
from labjudge.problems.tasks.checking import PlainCheck
from labjudge.problems.tasks.running import PlainRun
from labjudge.problems.tasks.task import Task
from labjudge.problems.tasks.writing import CompareFiles, judges_stdout


def comparison(task: Task, checker: Checker) -> Callable[[str, str], bool] | None:
    """Tells whether an output, the second text, passes for an answer."""
    plain = built_in(checker)
    step = task.check_step.inner if isinstance(task.check_step, CompareFiles) else task.check_step
    if plain is None or not isinstance(step, PlainCheck):
        return None
    return lambda answer, output: plain.check(Case(), as_bytes(answer), as_bytes(output)).verdict is Verdict.ACCEPTED


def compared_texts(expected: Produced, produced: Produced) -> list[tuple[bytes, bytes]]:
    """Each answer beside what is compared with it: the output files, and standard output."""
    written = dict(produced.files)
    files = [(answer, written.get(name, b"")) for name, answer in expected.files]
    return [*files, (expected.stdout, produced.stdout)] if judges_stdout(expected) else files


def minds_extra_text(task: Task) -> bool:
    """A task that runs programs in its own way, as one that ignores prompts does, has chosen what is output."""
    return isinstance(task.run_step, PlainRun)
