"""The build step of a problem with `build` tables: the student's files are built together with the teacher's."""

import re
from dataclasses import dataclass, replace

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message, say
from labjudge.languages.compiling import Build
from labjudge.languages.harness.joining import Joined, join
from labjudge.languages.harness.logs import without_hidden_code
from labjudge.languages.harness.missing_names import explain_failure, missing_in_python
from labjudge.languages.names import restore_names
from labjudge.languages.recipe import Recipe
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.source import Source
from labjudge.problems.tasks.building import BuildStep, Compiler


@dataclass(frozen=True, slots=True)
class HarnessBuild:
    inner: BuildStep
    languages: tuple[str, ...]

    def build(self, source: Source, recipe: Recipe, compiler: Compiler) -> Build:
        """What comes back speaks only of the student's files, by the student's names for them."""
        try:
            self._require_language(source)
            if not recipe.files and not recipe.student:
                return self.inner.build(replace(source, allowed=self.languages), recipe, compiler)
            joined = join(source, recipe)
        except Refusal as refusal:
            return Build(None, f"{source.main}: error: {refusal.message}", "", (*source.notes, refusal.message))
        build = self.inner.build(joined.source, recipe, compiler)
        notes = [
            note for note in (*build.notes, *joined.notes) if note.code != "compile.java_main_chosen" or not recipe.main
        ]
        said = "\n".join(line for line in build.log.split("\n") if line not in map(str, build.notes))
        # A Makefile can print any file, so nothing is hidden from one.
        log = said
        if recipe.hidden and not recipe.make:
            log = without_hidden_code(said, joined.source.files.keys() - recipe.hidden, recipe.hidden)
        if program := build.program:
            names = {place: joined.own[name] for place, name in program.names.items() if name in joined.own}
            notes += missing_in_python(joined) if source.language.name == "python" else []
            return Build(replace(program, names=names), restore_names(log, joined.own), build.compiler, tuple(notes))
        reasons = _why_it_failed(said, log, joined)
        if any(reason.code == "harness.no_unit" for reason in reasons):
            notes = [note for note in notes if note.code != "compile.own_file_missing"]
        notes += reasons
        told = [str(note) for note in notes if note not in source.notes]
        log = "\n".join(filter(None, [restore_names(log, joined.own), *told]))
        return Build(None, log, build.compiler, tuple(notes), authors_log=said)

    def _require_language(self, source: Source) -> None:
        """An upload is refused sooner. This is for one that was taken under an earlier version of the problem."""
        if source.language.name not in self.languages:
            titles = [LANGUAGES[name].title for name in self.languages]
            raise Refusal("harness.other_language", name=source.name, language=source.language.title, allowed=titles)


def _why_it_failed(said: str, shown: str, joined: Joined) -> list[Message]:
    """Nothing, if the student can see an error: what fails in the teacher's code may only follow from it."""
    own = "|".join(map(re.escape, joined.own))
    if re.search(rf'(?im)^(?:{own})[:(][\d:,)]+ (?:fatal|error)|^  File "(?:{own})"', shown):
        return []
    return explain_failure(said, joined) or ([say("harness.does_not_fit")] if said != shown else [])
