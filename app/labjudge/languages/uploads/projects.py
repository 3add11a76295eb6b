"""Finds the program among the files of a zip or a folder."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from labjudge.domain.encodings import Decoded, Encodings, code_page_of_programs, title_of
from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.messages import Message, say
from labjudge.languages.c_family.c_sources import is_cpp
from labjudge.languages.java.java_sources import classes_to_start
from labjudge.languages.language import Language
from labjudge.languages.lexing import with_plain_spaces
from labjudge.languages.names import extension_of, split_extension, stem_of
from labjudge.languages.registry import LANGUAGES, is_source_name, language_of
from labjudge.languages.shapes import Shape, Shapes, is_for_make, is_makefile, languages_taken
from labjudge.languages.source import Source
from labjudge.languages.uploads.file_kinds import source_text
from labjudge.languages.uploads.misread_names import refuse_misread_names

MAX_ENTRIES = 2000
MAX_SOURCE_FILES = 200
MAX_SOURCE_BYTES = 2 * MIB
MAX_PATH_BYTES = 500
MAX_FOLDER_DEPTH = 20

_NAMES_SHOWN = 8
_TOOL_FOLDER = (
    r"(?i)\..*|__(macosx|pycache|history|recovery)(__)?|venv|site-packages|node_modules|cmakefiles|cmake-build-.*"
)
# A student may also have chosen one of these names, so such a folder is passed over only if a program lies elsewhere.
_OUTPUT_FOLDERS = {
    "backup",
    "build",
    "out",
    "bin",
    "obj",
    "target",
    "dist",
    "debug",
    "release",
    "x64",
    "env",
    "scripts",
}
_TOOL_FILE = r"(?i)\.[_#].*|~\$.*|tempCodeRunnerFile\..*|(module|package)-info\.java"


@dataclass(frozen=True, slots=True)
class Entry:
    path: str
    size: int
    read: Callable[[], bytes]
    possible_paths: tuple[str, ...] = ()
    """What `path` may have been meant as, if a zip left its encoding open."""


def is_tool_folder(name: str) -> bool:
    return re.fullmatch(_TOOL_FOLDER, name) is not None


def usual_extensions(allowed: Collection[str] | None) -> list[str]:
    return [language.extensions[0] for language in _languages(allowed)]


def read_project(
    name: str,
    entries: list[Entry],
    allowed: Collection[str] | None,
    encodings: Encodings | None = None,
    shapes: Shapes | None = None,
) -> Source:
    return buildable(
        choose_in_project(name, entries, allowed, encodings or Encodings(code_page_of_programs()), shapes), shapes
    )


def choose_in_project(
    name: str, entries: list[Entry], allowed: Collection[str] | None, encodings: Encodings, shapes: Shapes | None = None
) -> Source:
    shown = [entry.path for entry in entries if not entry.path.startswith("__MACOSX/")]
    outer = _wrapping_folder(shown) if shown else ""
    own = sorted(
        (entry for entry in entries if not _is_leftover(entry.path.removeprefix(outer))), key=lambda entry: entry.path
    )
    making = Shape.PROJECT in (shapes or {}).values()
    sources = [entry for entry in own if is_source_name(entry.path) or (making and is_for_make(entry.path))]
    if not own:
        raise Refusal("upload.empty", name=name)
    if not any(is_code(entry.path, shapes) for entry in sources):
        found = _some([entry.path for entry in own])
        raise Refusal(
            "upload.no_source", name=name, found=found, extensions=usual_extensions(languages_taken(allowed, shapes))
        )
    _check_limits(name, sources)
    wrapper = _wrapping_folder([entry.path for entry in sources])
    files = {entry.path.removeprefix(wrapper): source_text(entry.path, entry.read(), encodings) for entry in sources}
    if not any(file.text.strip() for path, file in files.items() if is_code(path, shapes)):
        raise Refusal("upload.empty", name=f"{name} ({', '.join(_some(list(files)))})")
    possible = {entry.path.removeprefix(wrapper): entry.possible_paths for entry in sources}
    refuse_misread_names(name, files, possible)
    source = choose(name, files, allowed, shapes)
    if any(is_makefile(entry.path) for entry in own) and not any(map(is_makefile, source.files)):
        return replace(source, notes=(*source.notes, say("upload.makefile_ignored")))
    return source


def is_code(path: str, shapes: Shapes | None) -> bool:
    """Whether a submission could consist of this file. A header can, if a class is all that is asked for."""
    return language_of(path) is not None or _language_of_header(path, shapes or {}) is not None


def choose(name: str, decoded: dict[str, Decoded], allowed: Collection[str] | None, shapes: Shapes | None) -> Source:
    allowed, shapes = languages_taken(allowed, shapes), shapes or {}
    language = _prevailing_language(decoded, allowed, shapes) if shapes else None
    if language and shapes[language.name] is not Shape.PROGRAM:
        return _every_part(name, decoded, language, shapes[language.name], allowed)
    return _program(name, {path: file for path, file in decoded.items() if not is_for_make(path)}, allowed)


def _language_of_header(path: str, shapes: Shapes) -> Language | None:
    takers = (LANGUAGES[name] for name in ("cpp", "c") if shapes.get(name) is Shape.PARTS)
    return next((language for language in takers if extension_of(path) in language.companions), None)


def _prevailing_language(
    decoded: dict[str, Decoded], allowed: Collection[str] | None, shapes: Shapes
) -> Language | None:
    """Of those allowed, the one with the most text. Headers decide only if there is nothing else."""
    lengths: Counter[Language] = Counter()
    for path, file in decoded.items():
        if language := _language(path, file.text):
            lengths[language] += len(file.text)
    if not lengths:
        taken = {name: shapes[name] for name in allowed or ()}
        lengths.update(filter(None, (_language_of_header(path, taken) for path in decoded)))
    return next((language for language, _ in lengths.most_common() if language in _languages(allowed)), None)


def _every_part(
    name: str, decoded: dict[str, Decoded], language: Language, shape: Shape, allowed: Collection[str] | None
) -> Source:
    """No file is singled out, as the teacher's main or a Makefile will say what is used. `main` is only shown first."""
    family = (LANGUAGES["c"], LANGUAGES["cpp"]) if language.name in ("c", "cpp") else (language,)
    files = {
        path: with_plain_spaces(file.text, language.not_code)
        for path, file in decoded.items()
        if language_of(path) in family or extension_of(path) in language.companions
    }
    programs = language.mains(files)
    project = shape is Shape.PROJECT
    main = min(files, key=lambda path: ((path in programs) != project, language_of(path) is None, len(path)))
    if project:
        files |= {path: file.text for path, file in decoded.items() if is_for_make(path)}
    return Source(name, language, files, main, _code_page_notes(decoded, files), allowed)


def _code_page_notes(decoded: dict[str, Decoded], kept: Collection[str]) -> tuple[Message, ...]:
    if assumed := {path: page for path in kept if (page := decoded[path].assumed)}:
        code_page = title_of(next(iter(assumed.values())))
        return (say("encodings.assumed_for_program", files=_some(list(assumed)), code_page=code_page),)
    return ()


def _program(name: str, decoded: dict[str, Decoded], allowed: Collection[str] | None) -> Source:
    """A file with no `main` still counts if it is the only one: the compiler then says what is missing."""
    files = {path: file.text for path, file in decoded.items()}
    languages = {path: language for path, text in files.items() if (language := _language(path, text))}
    files = {path: _plain(path, text, languages.get(path)) for path, text in files.items()}
    wanted = {path: language for path, language in languages.items() if language in _languages(allowed)}
    programs = _programs(files, wanted) or _programs(files, languages) or [p for p in languages if files[p].strip()]
    programs = [path for path in programs if not _OUTPUT_FOLDERS & {*path.lower().split("/")[:-1]}] or programs
    programs = [path for path in programs if not _is_editors_sample(files[path])] or programs
    # Of copies with the same text, the shortest name stands for all.
    programs = sorted({files[path]: path for path in sorted(programs, key=len, reverse=True)}.values())
    main = programs[0] if len(programs) == 1 else _named_main(programs)
    if main is None:
        found = bool(_programs(files, languages))
        raise Refusal("upload.several_programs" if found else "upload.no_program", name=name, found=_some(programs))
    language = languages[main]
    if language.name == "c" and LANGUAGES["cpp"] in _parts(files, languages, main).values():
        language = LANGUAGES["cpp"]
    if language not in _languages(allowed):
        titles = [other.title for other in _languages(allowed)]
        raise Refusal("upload.language_not_allowed", name=name, language=language.title, allowed=titles)
    kept = _parts(files, languages, main)
    kept_files = {
        path: text for path, text in files.items() if path in kept or extension_of(path) in language.companions
    }
    others = [path for path in programs if path != main]
    notes = [say("upload.chose_main", main=main, others=_some(others))] if others else []
    return Source(name, language, kept_files, main, (*notes, *_code_page_notes(decoded, kept_files)), allowed)


def buildable(source: Source, shapes: Shapes | None = None) -> Source:
    """Refuses a new upload that could not be built here. One that was stored earlier is not asked again."""
    name, language = source.name, source.language
    if not language.available():
        raise Refusal("upload.no_compiler", name=name, language=language.title, tool=language.tool)
    # A compiler is given `b.PY` and `b.py.txt` as `b.py`, so the extension does not tell them apart.
    stems = {split_extension(path)[0] for path in source.files}
    for folder in (folder for path in source.files for folder in map(str, PurePosixPath(path).parents)):
        if is_source_name(folder) and split_extension(folder)[0] in stems:
            raise Refusal("upload.file_and_folder", name=name, entry=folder[-200:])
    whole = (shapes or {}).get(language.name, Shape.PROGRAM) is Shape.PROGRAM
    if whole and language.name == "java" and len(classes := classes_to_start(source)) > 1:
        raise Refusal("upload.several_java_mains", name=name, found=_some(classes))
    return source


def _languages(allowed: Collection[str] | None) -> list[Language]:
    return [language for language in LANGUAGES.values() if not allowed or language.name in allowed]


def _language(path: str, text: str) -> Language | None:
    language = language_of(path)
    return LANGUAGES["cpp"] if language is LANGUAGES["c"] and is_cpp(text) else language


def _plain(path: str, text: str, language: Language | None) -> str:
    reader = language or next(one for one in LANGUAGES.values() if extension_of(path) in one.companions)
    return with_plain_spaces(text, reader.not_code)


def _programs(files: dict[str, str], languages: dict[str, Language]) -> list[str]:
    return [
        main
        for language in dict.fromkeys(languages.values())
        for main in language.mains({path: files[path] for path in languages if languages[path] is language})
    ]


def _parts(files: dict[str, str], languages: dict[str, Language], main: str) -> dict[str, Language]:
    """The files that may belong to the program `main`. C and C++ can be linked together."""
    if languages[main].name not in ("c", "cpp"):
        return {path: language for path, language in languages.items() if language is languages[main]}
    family = {path: language for path, language in languages.items() if language.name in ("c", "cpp")}
    rivals = set(_programs(files, family)) - {main}
    return {path: language for path, language in family.items() if path not in rivals}


def _named_main(programs: list[str]) -> str | None:
    """`main.c` beside `generator.c` is the program; beside `main2.c`, nobody can tell."""
    named = [path for path in programs if "main" in stem_of(path).lower()]
    return named[0] if len(named) == 1 and stem_of(named[0]).lower() in ("main", "__main__") else None


def _is_editors_sample(text: str) -> bool:
    """What a new project starts with, left beside the real program."""
    return (
        len(text) < 1000 and re.search(r"(?i)hello,? world|hello and welcome|print_hi\('PyCharm'\)", text) is not None
    )


def _is_leftover(path: str) -> bool:
    *folders, base = path.split("/")
    return any(map(is_tool_folder, folders)) or base == ".DS_Store" or re.fullmatch(_TOOL_FILE, base) is not None


def _check_limits(name: str, sources: list[Entry]) -> None:
    if len(sources) > MAX_SOURCE_FILES:
        raise TooLarge("upload.too_many_sources", name=name, limit=MAX_SOURCE_FILES)
    if sum(entry.size for entry in sources) > MAX_SOURCE_BYTES:
        raise TooLarge("upload.sources_too_large", name=name, limit=MAX_SOURCE_BYTES)
    paths = [entry.path for entry in sources]
    for path in paths:
        if len(path.encode()) > MAX_PATH_BYTES or path.count("/") > MAX_FOLDER_DEPTH:
            raise TooLarge(
                "upload.path_too_long", name=name, entry=path[:80], limit=MAX_PATH_BYTES, depth=MAX_FOLDER_DEPTH
            )
        if paths.count(path) > 1:
            raise Refusal("upload.same_name_twice", name=name, entry=path)


def _wrapping_folder(paths: list[str]) -> str:
    folder = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    return f"{folder}/" if folder else ""


def _some(paths: list[str]) -> list[str]:
    return [path[-100:] for path in paths[:_NAMES_SHOWN]] + ["…"] * (len(paths) > _NAMES_SHOWN)
