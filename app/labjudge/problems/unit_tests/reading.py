"""The keys `unit_tests` and `samples` of `problem.toml`."""

import posixpath
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Message, say
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_text
from labjudge.problems.files.tables import Table
from labjudge.problems.groups import Plan, read_plan, tests_matching
from labjudge.problems.native.judging import program_named
from labjudge.problems.native.kind import Kind, names_asked_for, taking_only, with_driver
from labjudge.problems.problem import Problem, Test
from labjudge.problems.solutions import read_source
from labjudge.problems.tasks.building import BuildStep
from labjudge.problems.tasks.task import Task
from labjudge.problems.unit_tests.building import FOR_SAMPLES, FOR_SECRETS, JavaTestsBuild, PythonTestsBuild
from labjudge.problems.unit_tests.java_suite import read_java_suite
from labjudge.problems.unit_tests.python_suite import read_python_suite
from labjudge.problems.unit_tests.running import Passed, UnitTestRun
from labjudge.problems.unit_tests.suite import Suite

# A test's time includes the start of its framework.
DEFAULT_LIMITS = Limits(cpu_ms=2000)

_OTHER_KINDS = (
    *("calls", "checker", "puzzle", "interactor", "prompts", "output_files"),
    *("input_file", "generator", "validator"),
)


@dataclass(frozen=True)
class UnitTests(Kind):
    contents: Contents
    manifest: Table
    suite: Suite
    conftest: str | None
    samples: tuple[str, ...]

    sample_labels = ("unit_tests.code", None)

    def own_tests(self) -> tuple[Plan, list[Test]]:
        """The samples first, and otherwise in the file's order."""
        plan = read_plan(self.manifest, [test.name for test in self.suite.tests], (), DEFAULT_LIMITS)
        tests = []
        for test in sorted(self.suite.tests, key=lambda test: test.name not in self.samples):
            case = partial(Case, stdin=self.suite.text_of(test).encode())
            tests.append(Test(test.name, case, plan.limits[test.name], Passed(), test.name in self.samples))
        return plan, tests

    def taking(self, task: Task) -> Task:
        language = "java" if self.suite.framework == "junit" else "python"
        task = taking_only(language, task, self.manifest, "unit_tests")
        if self.suite.file in dict(task.recipes[language].files):
            raise self.manifest.refusal("unit_tests", "unit_tests.among_built_files", file=self.suite.file)
        return task if language == "java" else with_driver(task, "python_tests.py")

    def running(self, task: Task, reference: str | None) -> Task:
        if reference is None:
            raise self.manifest.refusal("unit_tests", "problems.needs_reference")
        suite, contents = self.suite, self.contents
        build_step: BuildStep
        if suite.framework == "junit":
            source = partial(read_source, contents, reference, task.shapes)
            build_step = JavaTestsBuild(task.build_step, suite.file, self._texts(), source)
        else:
            module = posixpath.basename(reference) if reference in contents.sizes else None
            build_step = PythonTestsBuild(task.build_step, suite.file, self._texts(), self.conftest, module)
        run_step = UnitTestRun(task.run_step, suite, self.samples, names_asked_for(contents, reference))
        return replace(task, build_step=build_step, run_step=run_step)

    def finished(self, problem: Problem) -> Problem:
        """The tests do not depend on one another, so one that exceeds a limit stops at most its own group."""
        problem = replace(problem, gives_up_early=False, notes=(*problem.notes, *self._notes()))
        if list(self.manifest.table("groups")):
            return problem
        whole = replace(problem.groups[0], tests=tuple(test.name for test in problem.tests), runs_every_test=True)
        return replace(problem, groups=(whole,), shares=partial(_equal_shares, whole.name, len(whole.tests)))

    def _texts(self) -> tuple[tuple[str, str], ...]:
        for_samples = [(FOR_SAMPLES, self.suite.with_only(self.samples))] if self.samples else []
        has_secrets = len(self.samples) < len(self.suite.tests)
        return (*([(FOR_SECRETS, self.suite.text)] if has_secrets else []), *for_samples)

    def _notes(self) -> list[Message]:
        names = [test.name for test in self.suite.disabled]
        return [say("unit_tests.disabled", names=names[:8])] if names else []


def read_unit_tests(contents: Contents, manifest: Table) -> UnitTests:
    if "unit_tests" not in manifest:
        raise manifest.refusal("samples", "unit_tests.needs_unit_tests")
    if other := next((key for key in _OTHER_KINDS if key in manifest), None):
        raise manifest.refusal("unit_tests", "problems.either_key", other=other)
    if unused := contents.under("sample") or contents.under("secret"):
        raise manifest.refusal("unit_tests", "unit_tests.has_test_files", file=unused[0])
    file = program_named(contents, manifest, "unit_tests")
    if file not in contents.sizes or not file.lower().endswith((".py", ".java")):
        raise manifest.refusal("unit_tests", "unit_tests.not_a_suite", name=file)
    beside = contents.file(posixpath.join(posixpath.dirname(file), "conftest.py"))
    conftest = read_text(contents, beside) if beside else None
    suite = _suite(file, read_text(contents, file), conftest)
    names = [test.name for test in suite.tests]
    for _, group in manifest.table("groups").tables():
        if "check" in group:
            raise group.refusal("check", "problems.either_key", other="unit_tests")
        if not group.list_of_text("tests"):
            raise group.refusal("tests", "unit_tests.group_needs_tests", example=names[0])
    return UnitTests(contents, manifest, suite, conftest, tests_matching(names, manifest, "samples"))


def _suite(file: str, text: str, conftest: str | None) -> Suite:
    stem, extension = posixpath.splitext(posixpath.basename(file))
    if extension.lower() == ".java":
        suite = read_java_suite(f"{stem}.java", text)
    else:
        suite = read_python_suite(f"{stem}.py", text, has_conftest=conftest is not None)
    if not suite.tests:
        raise Refusal("unit_tests.none_found", file=file)
    name, count = Counter(test.name for test in suite.tests).most_common(1)[0]
    if count > 1:
        raise Refusal("unit_tests.same_name", file=file, name=name)
    return suite


def _equal_shares(group: str, count: int, earned: Mapping[str, float]) -> dict[str, float]:
    return {group: sum(earned.values()) / count}
