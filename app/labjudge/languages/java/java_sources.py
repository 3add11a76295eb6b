"""Names Java files as javac demands, whatever the student called them, and finds the class to start."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from labjudge.languages.lexing import JAVA, apply_edits, blank, code_only
from labjudge.languages.names import stem_of
from labjudge.languages.source import Source

_TOKEN = (
    r"[{};]|\b(?:public|static)\b|(?<![.\w$])(?:class|interface|enum|record)\s++(?P<type>[\w$]++)"
    r"|(?P<main>\bvoid\s++main\s*+\((?=\s*+\)|[^()]{0,80}String))(?P<bare>\s*+\))?"
)
_LONGEST_NAME_BYTES = 200


@dataclass(slots=True)
class Outline:
    package: str = ""
    public: list[tuple[str, int]] = field(default_factory=list)
    """Each public top-level type, and where its `public` stands."""
    mains: list[str] = field(default_factory=list)
    """Classes with a method `main`, as in `Outer$Inner`."""
    needs_java_25: bool = False
    """Its `main` is not static, or takes no arguments."""


def outline(text: str) -> Outline:
    code = code_only(text, JAVA)
    package = re.match(r"\s*+package\s++([\w$.\s]++);", code)
    found = Outline("".join(package[1].split()) if package else "")
    blocks: list[str] = []
    declared, public_at, static = "", None, False
    newer_mains: list[str] = []
    for token in re.finditer(_TOKEN, code):
        if token["type"]:
            declared = token["type"]
            if public_at is not None and not blocks:
                found.public.append((declared, public_at))
        elif token["main"]:
            if len(blocks) < 10 and all(blocks):
                (found.mains if static and not token["bare"] else newer_mains).append("$".join(blocks))
        elif token[0] == "public":
            public_at = token.start()
        elif token[0] == "static":
            static = True
        else:
            if token[0] == "{":
                blocks.append(declared)
            elif token[0] == "}" and blocks:
                blocks.pop()
            declared, public_at, static = "", None, False
    if not found.mains:
        found.mains, found.needs_java_25 = newer_mains, True
    return found


def programs(files: Mapping[str, str]) -> list[str]:
    return [name for name, text in files.items() if "main" in text and outline(text).mains]


def staged(source: Source, java_version: int) -> tuple[dict[str, str], dict[str, str], str | None]:
    """The files to compile, the main one first; the student's name for each; and the class to start."""
    files: dict[str, str] = {}
    names: dict[str, str] = {}
    start = None
    for number, name in enumerate(dict.fromkeys([source.main, *source.files])):
        text = source.files[name]
        found = outline(text)
        stem = stem_of(name) if re.fullmatch(r"[^\W\d]\w*", stem_of(name)) else f"Source{number}"
        title = found.public[0][0] if found.public else stem
        folders = [part for part in found.package.split(".") if part]
        if len("/".join([*folders, title]).encode()) > _LONGEST_NAME_BYTES or len(folders) > 16:
            folders, title = [], f"Source{number}"
        place = "/".join([*folders, f"{title}.java"])
        place = f"copy-{number}/{place}" if place in files else place
        # Classes that were pasted together into one file may all still say `public`.
        files[place] = apply_edits(text, [(at, at + len("public"), blank("public")) for _, at in found.public[1:]])
        names[place] = name
        if name == source.main and found.mains and (java_version >= 25 or not found.needs_java_25):
            main = next((main for main in (title, stem, "Main") if main in found.mains), found.mains[0]) or title
            start = f"{found.package}.{main}" if found.package else main
    return files, names, start
