"""Puts a student's files together with the teacher's. Every line keeps its number."""

import posixpath
import re
from dataclasses import dataclass, replace

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message, say
from labjudge.languages.java.java_sources import outline
from labjudge.languages.language import Language
from labjudge.languages.lexing import blank, code_only
from labjudge.languages.names import extension_of, split_extension, stem_of
from labjudge.languages.recipe import Recipe
from labjudge.languages.shapes import is_for_make, is_makefile
from labjudge.languages.source import Source

_NAMES_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Joined:
    source: Source
    """The teacher's files come first, so they get any place or name that two files want."""
    own: dict[str, str]
    """For each of the student's files in it, the name under which it was handed in."""
    notes: tuple[Message, ...]


def join(source: Source, recipe: Recipe) -> Joined:
    """Raises a Refusal if a file that must be handed in is not there."""
    language, teachers = source.language, dict(recipe.files)
    replaced = [name for name in source.files if _is_teachers(name, recipe, language)]
    if len(source.files) == 1 and teachers.get(posixpath.basename(source.main)) != source.files[source.main]:
        replaced = []  # an editor's usual name, such as main.c, on the student's own work
    candidates = [name for name in source.files if name not in replaced]
    if not candidates:
        raise Refusal("harness.nothing_own", names=replaced[:_NAMES_SHOWN])
    own = _as_listed(candidates, recipe, language) if recipe.student else _as_named(candidates, recipe, language)
    notes = [say("harness.replaced", names=replaced[:_NAMES_SHOWN])] if replaced else []
    if unused := [name for name in candidates if name not in own.values()]:
        notes.append(say("harness.unused", names=unused[:_NAMES_SHOWN], wanted=list(recipe.student)))
    files = {place: source.files[name] for place, name in own.items()}
    if language.name == "java" and teachers and not any(outline(text).package for text in teachers.values()):
        files = {place: text if "/" in place else _without_package(text, language) for place, text in files.items()}
    if recipe.main and not recipe.make and language.name in ("c", "cpp"):
        for place in language.mains(files):
            files[place] += "\n#pragma weak main\n"  # the linker then takes the teacher's
            notes.append(say("harness.own_main", name=own[place]))
    starting = language.mains(files) or list(own)
    main = recipe.main or next((place for place in starting if own[place] == source.main), starting[0])
    return Joined(replace(source, files=teachers | files, main=main, allowed=(language.name,)), own, tuple(notes))


def _spelling(name: str, language: Language) -> str:
    """The same for two names that a compiler, or a student on Windows, would take for one."""
    if is_makefile(name):
        return "makefile"
    extension = extension_of(name)
    return stem_of(name).lower() + (language.extensions[0] if extension in language.extensions else extension)


def _is_teachers(name: str, recipe: Recipe, language: Language) -> bool:
    if _spelling(name, language) in {_spelling(listed, language) for listed in recipe.student}:
        return False
    # Python imports a folder `checks/` in place of `checks.py`.
    folders = [f"{folder}.py" for folder in name.split("/")[:-1]] if language.name == "python" else []
    taken = {_spelling(file, language) for file, _ in recipe.files}
    return any(_spelling(each, language) in taken for each in (name, *folders))


def _as_named(names: list[str], recipe: Recipe, language: Language) -> dict[str, str]:
    if _is_teachers(names[0], recipe, language):
        return {f"student_{stem_of(names[0])}{extension_of(names[0])}": names[0]}
    return {name: name for name in names}


def _as_listed(names: list[str], recipe: Recipe, language: Language) -> dict[str, str]:
    """Headers and a Makefile come along unlisted, as they do nothing unless they are asked for."""
    own = {}
    for listed in recipe.student:
        if alike := [name for name in names if _spelling(name, language) == _spelling(listed, language)]:
            own[listed] = min(alike, key=lambda name: (not name.endswith(listed), len(name)))
    rest = [name for name in names if name not in own.values()]
    extras = [name for name in rest if extension_of(name) in language.companions or is_for_make(name)]
    only = rest if len(rest) == 1 else [name for name in rest if name not in extras]
    if not own and len(recipe.student) == len(only) == 1:
        own[recipe.student[0]] = only[0]
    if missing := [listed for listed in recipe.student if listed not in own]:
        raise Refusal("harness.missing_files", names=missing, found=names[:_NAMES_SHOWN])
    taken = {"".join(split_extension(place)).lower() for place in (*own, *own.values())}
    return own | {name: name for name in extras if "".join(split_extension(name)).lower() not in taken}


def _without_package(text: str, language: Language) -> str:
    """An IDE adds the line unasked, and the teacher's classes could not see into that package."""
    found = re.match(r"\s*+(package\s[\w$.\s]++;)", code_only(text, language.not_code))
    return text[: found.start(1)] + blank(found[1]) + text[found.end(1) :] if found else text
