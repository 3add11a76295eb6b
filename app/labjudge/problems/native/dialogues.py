"""The keys `prompts` and `interactor` of `problem.toml`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_data
from labjudge.problems.files.tables import Table
from labjudge.problems.native.judging import program_named
from labjudge.problems.problem import Answers, Test
from labjudge.problems.solutions import read_source
from labjudge.problems.tasks.task import Task

_NOT_BESIDE = {
    "prompts": ("interactor", "puzzle", "input_file", "calls", "unit_tests"),
    "interactor": ("checker", "puzzle", "input_file", "output_files", "calls", "unit_tests"),
}


def with_dialogue(
    task: Task, contents: Contents, manifest: Table, answer_files: Mapping[str, str]
) -> tuple[Task, tuple[Callable[[], None], ...]]:
    """It replaces the run step, so it comes before any kind that wraps that. Also returns what is to be closed."""
    for key, others in _NOT_BESIDE.items():
        if key in manifest and (other := next((each for each in others if each in manifest), None)):
            raise manifest.refusal(key, "problems.either_key", other=other)
    if "interactor" in manifest:
        return _with_interactor(task, contents, program_named(contents, manifest, "interactor"), answer_files)
    if not manifest.choice("prompts", ("ignore",)):
        return task, ()
    from labjudge.problems.tasks.prompts import with_typed_input

    return with_typed_input(task), ()


def for_submissions(task: Task, manifest: Table, answers: Answers, tests: Sequence[Test]) -> Task:
    if "prompts" not in manifest:
        return task
    from labjudge.problems.tasks.prompts import knowing

    return knowing(task, lambda: map(answers.to, tests))


def _with_interactor(
    task: Task, contents: Contents, name: str, answer_files: Mapping[str, str]
) -> tuple[Task, tuple[Callable[[], None], ...]]:
    from labjudge.checkers.program import ProgramChecker
    from labjudge.checkers.runner_pool import RunnerPool, built
    from labjudge.problems.tasks.interaction import Interactor, with_interactor
    from labjudge.sandbox.policy import CHECKER

    build = partial(built, name, partial(read_source, contents, name), Task().cached_build)
    pool = RunnerPool(name, build, replace(CHECKER, dialogue=True))
    program = ProgramChecker((pool,))

    def interactor(test: str) -> Interactor:
        file = answer_files.get(test)
        return Interactor(program, partial(read_data, contents, file)) if file else Interactor(program)

    digest = contents.digest_of([*(contents.under(name) or [name]), *answer_files.values()])
    return with_interactor(task, interactor, digest), (pool.close,)
