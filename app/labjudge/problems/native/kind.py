"""Where `calls` and `unit_tests` change how a folder is read. The base class changes nothing."""

from dataclasses import replace

from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_text
from labjudge.problems.files.tables import Table
from labjudge.problems.groups import Plan
from labjudge.problems.native.judging import Judging
from labjudge.problems.problem import Problem, Test
from labjudge.problems.statements.sources import SAMPLE_LABELS
from labjudge.problems.tasks.task import Task


class Kind:
    """Its methods are called in this order."""

    sample_labels: tuple[str, str | None] = SAMPLE_LABELS

    def judging(self, usual: Judging) -> Judging:
        return usual

    def own_tests(self) -> tuple[Plan, list[Test]] | None:
        """In place of those in `sample/` and `secret/`."""
        return None

    def taking(self, task: Task) -> Task:
        """Settles what may be handed in, which decides how the solutions are read."""
        return task

    def running(self, task: Task, reference: str | None) -> Task:
        return task

    def finished(self, problem: Problem) -> Problem:
        return problem


def read_kind(contents: Contents, manifest: Table) -> Kind:
    if "unit_tests" in manifest or "samples" in manifest:
        from labjudge.problems.unit_tests.reading import read_unit_tests

        return read_unit_tests(contents, manifest)
    if manifest.is_table("calls") or manifest.flag("calls"):
        from labjudge.problems.calls.reading import read_calls

        return read_calls(contents, manifest)
    return Kind()


def taking_only(language: str, task: Task, manifest: Table, key: str) -> Task:
    """With no main, and as the language's `build` table says if there is one."""
    from labjudge.languages.recipe import PLAIN
    from labjudge.languages.registry import LANGUAGES
    from labjudge.problems.tasks.harness import HarnessBuild

    if task.recipes.keys() - {language}:
        raise manifest.refusal(key, "unit_tests.one_language", language=LANGUAGES[language].title)
    recipe = replace(task.recipes.get(language, PLAIN), main=None, needs_main=False)
    build_step = task.build_step if task.recipes else HarnessBuild(task.build_step, (language,))
    return replace(task, recipes={language: recipe}, build_step=build_step)


def with_driver(task: Task, script: str) -> Task:
    """`script` is one of the support files, and is started in place of a Python program's main file."""
    from labjudge.languages.workspace import SUPPORT

    driver = (SUPPORT / script).read_text(encoding="utf-8")
    return replace(task, recipes={"python": replace(task.recipes["python"], driver=driver)})


def names_asked_for(contents: Contents, reference: str | None) -> tuple[str, ...]:
    from labjudge.problems.tasks.missing_names import names_defined_in

    files = (contents.under(reference) or [reference]) if reference else []
    return names_defined_in(read_text(contents, file) for file in files if file.lower().endswith(".py"))
