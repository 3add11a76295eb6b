"""Lays out C and C++ files so that gcc on Linux takes what another compiler took. Every line keeps its number."""

import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass

from labjudge.languages.c_family.windows_formats import with_portable_formats
from labjudge.languages.language import SourceFiles
from labjudge.languages.lexing import C_LIKE, apply_edits, code_only
from labjudge.languages.names import Includes, extension_of, staged_name
from labjudge.languages.recipe import PLAIN, Recipe
from labjudge.languages.workspace import SUPPORT

HEADERS = (".h", ".hpp", ".hh", ".hxx", ".h++", ".inc", ".inl", ".tpp", ".ipp")
STAND_INS = ".labjudge"
CALLS = f"{STAND_INS}/calls.c"
# Stand-ins for library calls, each with the sign that a program may need it.
_STAND_IN_CALLS = {
    "read_only.c": re.compile(r'\bfstream\b(?![>.])|"r[bt]?\+|\bf(?:re)?open\b[^;]{0,300}"[wa][bt+]{0,2}"'),
    "processors.c": re.compile(r"\b(?:hardware_concurrency|get_nprocs|_SC_NPROCESSORS_(?:ONLN|CONF))\b"),
}

_INCLUDE = r'(?m)^[ \t]*+#[ \t]*+include[ \t]*+([<"]([^>"\n]{1,300})[>"])'
_MAIN = r"(?:\b(void|char|short|long|float|double)\s++)?\bmain\s*+\([^(){};]*+\)"
_VISUAL_STUDIO_HEADER = "#include <stdio.h>\n"
_WRITTEN_HEADERS = {
    "stdafx.h": _VISUAL_STUDIO_HEADER,
    "pch.h": _VISUAL_STUDIO_HEADER,
    **{f"{name}.h": f"#include <{name}>\nusing namespace std;\n" for name in ("iostream", "fstream", "iomanip")},
}


@dataclass(frozen=True, slots=True)
class Layout:
    files: dict[str, str]
    names: dict[str, str]
    """The student's name for each staged one."""
    units: list[str]
    """What to compile and link, the main file first."""
    options: list[str]
    """What any compilation of these files needs."""


def programs(files: Mapping[str, str]) -> list[str]:
    defined = _MAIN + r"\s*+(?:\{|try\b|->|int\b|char\b)"
    return [name for name, text in files.items() if "main" in text and re.search(defined, code_only(text, C_LIKE))]


def is_cpp(text: str) -> bool:
    """Whether a file saved as C can only be C++."""
    signs = r"(?m)^[ \t]*+#[ \t]*+include[ \t]*+<(\w++|bits.stdc\+\+\.h|iostream\.h)>|\busing\s++namespace\s++std\b"
    return "__cplusplus" not in text and re.search(signs, code_only(text, C_LIKE)) is not None


def lay_out(source: SourceFiles, recipe: Recipe = PLAIN, *, in_c: bool) -> Layout:
    places: dict[str, str] = {}
    for name in dict.fromkeys([source.main, *source.files]):
        places[name] = staged_name(name, places.values())
    # Neither `#include` nor the assembler can list a folder, so they cannot read a file whose name is random.
    concealed = {
        name: _unguessable(places[name])
        for name in recipe.hidden
        if name in places and extension_of(name) not in HEADERS
    }
    options = [f"-ffile-prefix-map={place}={places[name]}" for name, place in concealed.items()]
    places |= concealed
    files: dict[str, str] = {}
    included: set[str] = set()
    lenient = recipe.flags is None
    for_teachers, for_students = Includes(places), Includes(name for name in places if name not in concealed)
    texts = with_portable_formats(source.files) if lenient else source.files
    for name, place in places.items():
        includes = for_teachers if name in recipe.hidden else for_students
        text, wanted = _with_portable_includes(name, texts[name], places, includes)
        files[place] = _with_standard_main(text, in_c=in_c) if lenient and name == source.main else text
        included |= wanted
    for header in included & {"conio.h", "windows.h", *_WRITTEN_HEADERS}:
        files[f"{STAND_INS}/{header}"] = _WRITTEN_HEADERS.get(header) or _support(header)
    if "conio.h" in included and any(
        re.search(r"\b(void|int|define)\s++clrscr\b", text) for text in source.files.values()
    ):
        files[f"{STAND_INS}/conio.h"] = "#define LABJUDGE_OWN_CLRSCR\n" + files[f"{STAND_INS}/conio.h"]
    files[f"{STAND_INS}/habits.h"] = _support("habits.h")
    parts = [
        place for place in list(places.values())[1:] if extension_of(place) not in HEADERS and place not in included
    ]
    needed = [name for name, sign in _STAND_IN_CALLS.items() if any(map(sign.search, source.files.values()))]
    if needed:
        files[CALLS] = "\n".join(map(_support, needed))
    return Layout(files, {place: name for name, place in places.items()}, [places[source.main], *parts], options)


def _unguessable(place: str) -> str:
    folder, base = posixpath.split(place)
    return posixpath.join(folder, f"{os.urandom(16).hex()}-{base}")


def _support(name: str) -> str:
    return (SUPPORT / name).read_text(encoding="utf-8")


def _with_portable_includes(name: str, text: str, places: dict[str, str], includes: Includes) -> tuple[str, set[str]]:
    """Windows ignores letter case and takes `\\`, and an IDE knows the folders with headers."""
    edits = []
    included = set()
    code = code_only(text, C_LIKE)
    for directive in re.finditer(_INCLUDE, text):
        written, wanted = directive[1], directive[2]
        if "#" not in code[directive.start() : directive.start(1)]:
            continue
        own = includes.find(wanted, name)
        if own and written[0] == "<" and posixpath.exists(f"/usr/include/{posixpath.basename(wanted).lower()}"):
            own = None
        if own and own != name:
            included.add(places[own])
            path = posixpath.relpath(f"/{places[own]}", posixpath.dirname(f"/{places[name]}"))
            edits.append((*directive.span(1), f'"{path}"'))
        else:
            header = wanted.strip().replace("\\", "/")
            header = header if "/" in header.lower().removeprefix("bits/") else header.lower()
            included.add(header)
            if written[0] == "<" or header in ("conio.h", "windows.h", *_WRITTEN_HEADERS):
                edits.append((*directive.span(2), header))
    return apply_edits(text, edits), included


def _with_standard_main(text: str, *, in_c: bool) -> str:
    """After `void main` or a bare `return;`, the exit status is whatever a register happened to hold."""
    code = code_only(text, C_LIKE)
    edits = []
    body_end = depth = 0
    for main in re.finditer(_MAIN + r"(\s*+\{)?", code):
        if main.start() < body_end:
            continue
        depth += code.count("{", body_end, main.start()) - code.count("}", body_end, main.start())
        body_end = main.start()
        if depth > 0:  # a method that happens to be called main
            continue
        body_end = main.end()
        if main[1]:
            edits.append((*main.span(1), "int".ljust(len(main[1]))))
        in_lambda = [False] if main[2] else []
        tokens = re.compile(r"\]\s*+(?:\([^()]*+\)\s*+)?\{|[{}]|\breturn(?=\s*+;)").finditer(code, main.end())
        while in_lambda and (token := next(tokens, None)):
            body_end = token.end()
            if token[0] == "}":
                in_lambda.pop()
            elif token[0] != "return":
                in_lambda.append(in_lambda[-1] or token[0] != "{")
            elif (in_c or main[1]) and not in_lambda[-1]:
                edits.append((*token.span(), "return 0"))
    return apply_edits(text, edits)
