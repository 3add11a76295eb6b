"""The key `calls` of `problem.toml`."""

from dataclasses import dataclass, replace

from labjudge.problems.calls.building import CallsBuild
from labjudge.problems.calls.made_up import MadeUpCalls
from labjudge.problems.calls.running import CallsRun
from labjudge.problems.calls.values import Values
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table
from labjudge.problems.native.judging import Judging
from labjudge.problems.native.kind import Kind, names_asked_for, taking_only, with_driver
from labjudge.problems.problem import Problem
from labjudge.problems.tasks.task import Task

_OTHER_KINDS = ("checker", "puzzle", "interactor", "prompts", "output_files", "input_file")


@dataclass(frozen=True)
class Calls(Kind):
    contents: Contents
    manifest: Table
    checker: Values
    made_up: bool
    """Whether the search for a counterexample may make up calls."""

    sample_labels = ("calls.statements", "calls.values")

    def judging(self, usual: Judging) -> Judging:
        return Judging(self.checker, self.checker)

    def taking(self, task: Task) -> Task:
        return with_driver(taking_only("python", task, self.manifest, "calls"), "python_calls.py")

    def running(self, task: Task, reference: str | None) -> Task:
        asked = names_asked_for(self.contents, reference)
        return replace(task, build_step=CallsBuild(task.build_step, asked), run_step=CallsRun(task.run_step, asked))

    def finished(self, problem: Problem) -> Problem:
        if problem.inputs or not (self.made_up and problem.answers.has_reference):
            return problem
        return replace(problem, inputs=MadeUpCalls(problem.tests, problem.answers, problem.validator))


def read_calls(contents: Contents, manifest: Table) -> Calls:
    if other := next((key for key in _OTHER_KINDS if key in manifest), None):
        raise manifest.refusal("calls", "problems.either_key", other=other)
    options = manifest.table("calls") if manifest.is_table("calls") else Table(manifest.file, {})
    checker = Values(options.only("float_tolerance", "made_up").number("float_tolerance", 0, 1))
    return Calls(contents, manifest, checker, made_up="made_up" not in options or options.flag("made_up"))
