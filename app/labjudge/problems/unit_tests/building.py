"""The build step. The tests are kept out of the program's files, so that a run gets only those that it may see."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from labjudge.domain.errors import JudgeFailure
from labjudge.languages.compiling import Build
from labjudge.languages.java.java_sources import outline
from labjudge.languages.language import Program
from labjudge.languages.recipe import Recipe
from labjudge.languages.source import Source
from labjudge.languages.workspace import SUPPORT
from labjudge.problems.tasks.building import BuildStep, Compiler

FOR_SAMPLES, FOR_SECRETS = "samples", "secrets"
PYTHON_FOLDER = ".tests/"

_JAVA_DRIVER = "LabjudgeTests.java"


@dataclass(frozen=True, slots=True)
class PythonTestsBuild:
    inner: BuildStep
    file: str
    texts: tuple[tuple[str, str], ...]
    """The file as the samples' runs get it, and as the secret tests' do."""
    conftest: str | None
    module: str | None
    """The reference's name, if it is one file. A single upload then stands for that."""

    def build(self, source: Source, recipe: Recipe, compiler: Compiler) -> Build:
        if self.module and not recipe.student and len(source.files) == 1:
            recipe = replace(recipe, student=(self.module,))
        build = self.inner.build(source, recipe, compiler)
        if not build.program:
            return build
        beside = {f"{PYTHON_FOLDER}conftest.py": self.conftest.encode()} if self.conftest else {}
        withheld = {runs: beside | {PYTHON_FOLDER + self.file: text.encode()} for runs, text in self.texts}
        return replace(build, program=replace(build.program, withheld=withheld))


@dataclass(frozen=True, slots=True)
class JavaTestsBuild:
    """With both samples and secret tests it compiles twice, as a class file holds every constant of its tests."""

    inner: BuildStep
    file: str
    texts: tuple[tuple[str, str], ...]
    reference: Callable[[], Source] = field(repr=False)
    named_jars: str = field(default_factory=lambda: os.environ.get("LABJUDGE_JUNIT_JARS", ""))
    """For the task's digest. The reference must pass with these very jars, or one left out would fail the student."""

    def build(self, source: Source, recipe: Recipe, compiler: Compiler) -> Build:
        builds, withheld = [], {}
        for runs, text in self.texts:
            with_tests = self._with_tests(recipe, text)
            build = self.inner.build(source, with_tests, compiler)
            if not (program := build.program):
                self._require_sound_tests(with_tests, compiler)
                return build
            withheld[runs] = _classes_of(text, program)
            own = {name: content for name, content in program.files.items() if name not in withheld[runs]}
            builds.append(replace(build, program=replace(program, files=own, withheld=withheld)))
        return builds[0]

    def _with_tests(self, recipe: Recipe, text: str) -> Recipe:
        driver = (SUPPORT / _JAVA_DRIVER).read_text(encoding="utf-8")
        files = dict(recipe.files) | {_JAVA_DRIVER: driver, self.file: text}
        return replace(recipe, files=tuple(files.items()), main=_JAVA_DRIVER, junit=True, named_jars=self.named_jars)

    def _require_sound_tests(self, recipe: Recipe, compiler: Compiler) -> None:
        """A library that this host lacks reads like the student's mistake, so the reference must be seen to compile."""
        proof = self.inner.build(self.reference(), recipe, compiler)
        if not proof.program:
            raise JudgeFailure("unit_tests.do_not_compile", file=self.file, log=(proof.authors_log or proof.log)[:1000])


def _classes_of(text: str, program: Program) -> dict[str, bytes]:
    found = outline(text)
    folder = "".join(f"{part}/" for part in found.package.split(".") if part)
    starts = tuple(f"{folder}{name}{ending}" for name in found.mentions for ending in (".class", "$"))
    return {name: content for name, content in program.files.items() if name.startswith(starts)}
