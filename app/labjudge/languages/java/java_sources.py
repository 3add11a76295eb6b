"""Names Java files as javac demands, whatever the student called them, and finds the class to start."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from labjudge.languages.language import SourceFiles
from labjudge.languages.lexing import JAVA, apply_edits, blank, code_only
from labjudge.languages.names import stem_of

_TOKEN = (
    r"[{};]|\b(?:public|static)\b|(?<![.\w$])(?:class|interface|enum|record)\s++(?P<type>[\w$]++)"
    r"|(?P<main>\bvoid\s++main\s*+\((?=\s*+\)|[^(),]{0,2000}?String))(?P<bare>\s*+\))?"
)
_ANNOTATION_TOKEN = r"(?P<name>@\s*+(?!interface\b)[\w$.]++)(?:\s*+\()?|[()]"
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
    mentions: dict[str, set[str]] = field(default_factory=dict)
    """The words in each top-level type."""


def outline(text: str) -> Outline:
    code = _without_annotations(code_only(text, JAVA))
    package = re.match(r"\s*+package\s++([\w$.\s]++);", code)
    found = Outline("".join(package[1].split()) if package else "")
    blocks: list[str] = []
    declared, public_at, static = "", None, False
    newer_mains: list[str] = []
    body_start = 0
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
                closed = blocks.pop()
                if not blocks:
                    found.mentions[closed] = set(re.findall(r"[\w$]+", code[body_start : token.start()]))
                    body_start = token.end()
            declared, public_at, static = "", None, False
    if not found.mains:
        found.mains, found.needs_java_25 = newer_mains, True
    return found


def programs(files: Mapping[str, str]) -> list[str]:
    """Those with a `main`, but for the ones that only serve another."""
    outlines = {name: outline(text) for name, text in files.items()}
    likeliest = set(_likeliest([main for found in outlines.values() for main in found.mains], outlines.values()))
    return [name for name, found in outlines.items() if likeliest.intersection(found.mains)]


def classes_to_start(source: SourceFiles) -> list[str]:
    """The likeliest in the main file. There are several only if nothing decides among them."""
    outlines = {name: outline(text) for name, text in source.files.items()}
    own = outlines[source.main]
    mains = _likeliest(own.mains, outlines.values())
    titles = [*(title for title, _ in own.public[:1]), stem_of(source.main)]
    return next(([title] for title in titles if title in mains), mains)


def all_mains(source: SourceFiles) -> list[str]:
    return list(dict.fromkeys(main for text in source.files.values() for main in outline(text).mains))


def _likeliest(mains: list[str], outlines: Iterable[Outline]) -> list[str]:
    """`Main`; or else those that no other class uses. A class of tests is no program, and its uses do not count."""
    mains = list(dict.fromkeys(mains))
    if "Main" in mains:
        return ["Main"]
    users = [(user, words) for found in outlines for user, words in found.mentions.items() if not _is_test(user)]
    used = {word for user, words in users for word in words if word != user}
    mains = [main for main in mains if not _is_test(main)] or mains
    return [main for main in mains if main.partition("$")[0] not in used] or mains


def _is_test(name: str) -> bool:
    return re.search(r"\ATests?(?![a-z])|Test(s|er)?\Z", name) is not None


def _without_annotations(code: str) -> str:
    """Their brackets and braces would hide a declaration. Every position stays the same."""
    spans = []
    start = depth = 0
    for token in re.finditer(_ANNOTATION_TOKEN, code):
        if not depth and not token["name"]:
            continue
        start = start if depth else token.start()
        depth += token[0].count("(") - token[0].count(")")
        if not depth:
            spans.append((start, token.end()))
    return apply_edits(code, [(start, end, blank(code[start:end])) for start, end in spans])


def staged(source: SourceFiles, java_version: int) -> tuple[dict[str, str], dict[str, str], str | None]:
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
            main = classes_to_start(source)[0] or title
            start = f"{found.package}.{main}" if found.package else main
    return files, names, start
