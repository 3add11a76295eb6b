"""The build step of a problem with `rules`: a source that breaks one does not compile."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from labjudge.domain.messages import Message, say
from labjudge.languages.compiling import Build
from labjudge.languages.recipe import Recipe
from labjudge.languages.rules import braces, pascal, python
from labjudge.languages.rules.reading import Reading
from labjudge.languages.shapes import is_for_make
from labjudge.languages.source import Source
from labjudge.problems.files.tables import Table, suggestion
from labjudge.problems.tasks.building import BuildStep, Compiler
from labjudge.problems.tasks.task import Task

RECURSION = "recursion"

_READERS: dict[str, Callable[[Source], Reading]] = {"python": python.read, "pascal": pascal.read}
_NAME = re.compile(r"\w{1,100}(?:(?:\.|::|/)\w{1,100}){0,8}")
_MOST_TOLD = 5


@dataclass(frozen=True, slots=True)
class RuledBuild:
    inner: BuildStep
    forbidden: tuple[str, ...]
    needs_recursion: bool

    def build(self, source: Source, recipe: Recipe, compiler: Compiler) -> Build:
        """The compiler's own errors come first. Only the student's files that went into the program are read."""
        build = self.inner.build(source, recipe, compiler)
        if build.program is None:
            return build
        used = {name for name in build.program.names.values() if not is_for_make(name)}
        built = {name: text for name, text in source.files.items() if name in used}
        reading = _READERS.get(source.language.name, braces.read)(replace(source, files=built))
        breaches = self._breaches(reading, source.main)
        if not breaches:
            return build
        log = "\n".join(f"{place}: error: {message}" for place, message in breaches)
        return replace(build, program=None, log=log, notes=(*build.notes, *(message for _, message in breaches)))

    def _breaches(self, reading: Reading, main: str) -> list[tuple[str, Message]]:
        uses = sorted({(use.file, use.line, name) for name in self.forbidden for use in reading.uses_of(name)})
        breaches = [
            (f"{file}:{line}", say("rules.forbidden", file=file, line=line, name=name))
            for file, line, name in uses[:_MOST_TOLD]
        ]
        if self.needs_recursion and not reading.has_recursion():
            breaches.append((main, say("rules.no_recursion")))
        return breaches


def with_rules(task: Task, manifest: Table) -> Task:
    table = manifest.table("rules").only("forbid", "require")
    forbidden = tuple(name.strip().removesuffix("()").strip("<>") for name in table.list_of_text("forbid") or ())
    if malformed := [name for name in forbidden if not _NAME.fullmatch(name)]:
        raise table.refusal("forbid", "recipes.not_a_name", value=malformed[0][:80])
    required = table.list_of_text("require") or ()
    if unknown := [word for word in required if word.strip().lower() != RECURSION]:
        advice = suggestion(unknown[0], [RECURSION])
        raise table.refusal("require", "problems.unknown_value", value=unknown[0][:80], advice=advice)
    return replace(task, build_step=RuledBuild(task.build_step, forbidden, bool(required)))
