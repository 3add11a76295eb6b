"""The `build` tables of `problem.toml`: the teacher's files, flags and Makefiles."""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from labjudge.domain.messages import Message, say
from labjudge.languages.language import Language
from labjudge.languages.lexing import with_plain_spaces
from labjudge.languages.names import extension_of
from labjudge.languages.python.python import does_something
from labjudge.languages.recipe import Recipe
from labjudge.languages.registry import LANGUAGES, language_of
from labjudge.languages.shapes import is_for_make
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_bytes, read_text
from labjudge.problems.files.tables import Table, plain, suggestion
from labjudge.problems.problem import Downloads
from labjudge.problems.solutions import SOLUTIONS
from labjudge.problems.tasks.harness import HarnessBuild
from labjudge.problems.tasks.task import Task

_KEYS = ("files", "student", "public", "flags", "make")
_C_FAMILY = ("c", "cpp")
_PATH = re.compile(r"(?:\w[\w.+-]{0,99}/){0,8}\w[\w.+-]{0,99}")


@dataclass(frozen=True, slots=True)
class BuildTables:
    recipes: Mapping[str, Recipe]
    downloads: Downloads
    notes: tuple[Message, ...]

    def applied_to(self, task: Task) -> Task:
        return replace(task, recipes=self.recipes, build_step=HarnessBuild(task.build_step, tuple(self.recipes)))


def read_build_tables(contents: Contents, manifest: Table) -> BuildTables:
    tables = manifest.table("build")
    for key in tables:
        if key in _KEYS:
            raise tables.refusal(key, "problems.written_as", example=f"build.c.{key} = …")
        if key == "c++":
            raise tables.refusal(key, "problems.unknown_key", advice=say("problems.did_you_mean", nearest="cpp"))
    if not list(tables.only(*LANGUAGES)):
        raise manifest.refusal("build", "recipes.no_language", example="[build.c]")
    recipes: dict[str, Recipe] = {}
    downloads: dict[str, Callable[[], bytes]] = {}
    notes: list[Message] = []
    for name, table in tables.tables():
        language = LANGUAGES[plain(name)]
        folder = _teachers_folder(contents, table.only(*_KEYS))
        public = _public(table, folder)
        recipes[language.name] = recipe = _recipe(contents, table, language, folder, public)
        downloads |= {f"{language.name}/{file}": partial(read_bytes, contents, folder[file]) for file in public}
        if idle := [folder[file] for file in folder if file not in (*dict(recipe.files), *public)]:
            notes.append(say("recipes.idle_files", names=idle[:8], language=language.name))
        if recipe.make and recipe.hidden:
            notes.append(say("recipes.make_reads_all", names=list(recipe.hidden)[:8]))
        if (recipe.files or recipe.flags) and not _has_solution(contents, language):
            notes.append(say("recipes.untried", language=language.title))
    return BuildTables(recipes, downloads, tuple(notes))


def _recipe(
    contents: Contents, table: Table, language: Language, folder: Mapping[str, str], public: tuple[str, ...]
) -> Recipe:
    student, target = table.list_of_text("student") or (), table.text("make")
    for key, path in (*(("student", name) for name in student), *([("make", target)] if target is not None else [])):
        if not _PATH.fullmatch(path):
            raise table.refusal(key, "recipes.not_a_path", value=path[:80])
    if target and language.name not in _C_FAMILY:
        raise table.refusal("make", "recipes.only_for", languages=["C", "C++"])
    if foreign := [name for name in student if not _is_built(name, language, target)]:
        raise table.refusal("student", "recipes.other_language", name=foreign[0], language=language.title)
    # A file with the name of one that students hand in is their starter.
    starters = {name.lower() for name in student}
    files = {
        name: _as_code(read_text(contents, file), name, language)
        for name, file in folder.items()
        if _is_built(name, language, target) and name.lower() not in starters
    }
    mains = language.mains({name: text for name, text in files.items() if not is_for_make(name)})
    if len(mains) > 1 and not target:
        raise table.refusal("files", "recipes.several_mains", names=mains[:8])
    if language.name == "python":
        mains = [name for name in mains if does_something(files[name])]
    return Recipe(
        files=tuple(files.items()),
        main=next(iter(mains), None),
        public=public,
        student=student,
        flags=_flags(table, language),
        make=target,
    )


def _is_built(name: str, language: Language, target: str | None) -> bool:
    readers = [LANGUAGES[each] for each in _C_FAMILY] if language.name == "cpp" else [language]
    return (
        language_of(name) in readers or extension_of(name) in language.companions or bool(target and is_for_make(name))
    )


def _as_code(text: str, name: str, language: Language) -> str:
    return text if is_for_make(name) else with_plain_spaces(text, language.not_code)


def _teachers_folder(contents: Contents, table: Table) -> dict[str, str]:
    """Each file's name in the problem, by its name in the folder."""
    if (written := table.text("files")) is None:
        return {}
    folder = contents.find(written)
    if folder in contents.sizes:
        raise table.refusal("files", "recipes.not_a_folder", name=written[:200])
    if folder is None:
        folders = {name.rpartition("/")[0] for name in contents.names()} - {""}
        raise table.refusal(
            "files", "problems.no_such_file", name=written[:200], advice=suggestion(written, sorted(folders))
        )
    return {file[len(folder) + 1 :]: file for file in contents.under(folder)}


def _public(table: Table, folder: Mapping[str, str]) -> tuple[str, ...]:
    spellings = {name.lower(): name for name in folder}
    listed = table.list_of_text("public") or ()
    if listed and not folder:
        raise table.refusal("public", "recipes.public_needs_files")
    for name in listed:
        if name.lower() not in spellings:
            raise table.refusal("public", "problems.no_such_file", name=name[:200], advice=suggestion(name, folder))
    return tuple(dict.fromkeys(spellings[name.lower()] for name in listed))


def _flags(table: Table, language: Language) -> tuple[str, ...] | None:
    """Several may stand in one text, as on a command line."""
    if (written := table.list_of_text("flags")) is None:
        return None
    if language.name == "python":
        raise table.refusal("flags", "recipes.only_for", languages=["Pascal", "C", "C++", "Java"])
    try:
        several = not table.is_list("flags")
        flags = [flag for text in written for flag in (shlex.split(text) if several or " -" in text else [text])]
    except ValueError:
        raise table.refusal("flags", "recipes.open_quote") from None
    if flags and not flags[0].startswith("-"):
        raise table.refusal("flags", "recipes.not_a_flag", value=flags[0][:80])
    return tuple(flags)


def _has_solution(contents: Contents, language: Language) -> bool:
    solutions = contents.under(f"{SOLUTIONS}/accepted")
    return any(language_of(name) is language or extension_of(name) in language.companions for name in solutions)
