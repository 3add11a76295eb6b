"""A problem's statement in a reader's language, under the settings in force, with its samples and limits."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.messages import Lang
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_text
from labjudge.problems.files.tables import suggestion
from labjudge.problems.problem import Problem, Statement
from labjudge.problems.statements.fences import fenced
from labjudge.problems.statements.sources import Sources

MAX_DOCUMENT_BYTES = 32 * MIB
MARKDOWN, HTML, PDF = "text/markdown", "text/html", "application/pdf"

# The first is preferred. Only from the first three can the samples and limits be told to a reader.
_KINDS = ("md", "tex", "html", "htm", "pdf", "txt")
_PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif"}
_MAX_INCLUDED = 20
_CONVERSION_SECONDS = 3
_MARKER = re.compile(r"<!--\s*(samples|limits|end|if\s+([\w-]+)\s*=(.*?))\s*-->", re.IGNORECASE)


def find_statements(contents: Contents, folder: str, stem: str) -> dict[str, str]:
    """Files such as `statement.pl.md`, by language. One that names no language is under the empty text."""
    pattern = re.compile(rf"{folder}{stem}(?:\.([a-z]{{2,3}})(?:-[a-z]{{2}})?)?\.({'|'.join(_KINDS)})", re.IGNORECASE)
    found = [match for name in contents.names() if (match := pattern.fullmatch(name))]
    found.sort(key=lambda match: _KINDS.index(match[2].lower()), reverse=True)
    return {(match[1] or "").lower(): match[0] for match in found}


def find_picture(contents: Contents, folder: str, name: str) -> Statement | None:
    """A picture that no statement names may illustrate a secret test or the solution, so it is not given."""
    file, media_type = contents.file(folder + name), _PICTURES.get(PurePosixPath(name).suffix.lower())
    if not (file and media_type) or contents.sizes[file] > MAX_DOCUMENT_BYTES:
        return None
    statements = [each for each in contents.names() if re.fullmatch(rf"(?i){folder}[^/]+\.(md|tex|html?)", each)]
    stem = re.escape(name.removeprefix("./").rpartition(".")[0])
    named = re.compile(rf"(?i)[(\"'{{<=\s](\./)?{stem}(\.(png|jpe?g|gif)|\}})")
    own = (each for each in statements if PurePosixPath(each).name.lower().startswith(("statement", "problem")))
    return (
        Statement(media_type, contents.read(file))
        if any(named.search(read_text(contents, each)) for each in own)
        else None
    )


def write_statement(problem: Problem, sources: Sources, lang: Lang) -> Statement | None:
    """In another language if there is none in the reader's."""
    from labjudge.problems.statements import sections

    files, contents = sources.statements, sources.contents
    if not (file := files.get(lang) or files.get("") or files.get("en") or min(files.values(), default=None)):
        return None
    kind = file.rpartition(".")[2].lower()
    if kind == "pdf":
        if contents.sizes[file] > MAX_DOCUMENT_BYTES:
            raise TooLarge("problems.file_too_large", file=file, size=contents.sizes[file], limit=MAX_DOCUMENT_BYTES)
        return Statement(PDF, contents.read(file))
    added = {"samples": sections.samples(problem, sources, lang), "limits": sections.limits(problem, lang)}
    text = read_text(contents, file)
    if kind.startswith("htm"):
        from markdown_it import MarkdownIt

        added = {name: MarkdownIt("js-default").render(section) for name, section in added.items()}
        text = re.sub(r"(?i)</body\s*>|</html\s*>", "", text)
        return Statement(HTML, _filled(file, text, problem, added).encode())
    with_tex = text
    if kind == "txt":
        text = with_tex = fenced(text)
    elif kind == "tex":
        text, with_tex = _from_latex(text, file, sources, lang)
    elif problem.imported:
        text, with_tex = _from_kattis_markdown(text, sources)

    def whole(body: str) -> str:
        titled = re.match(r"#\s|.+\n=+ *\n", body.lstrip())
        return _filled(file, body if titled else f"# {problem.title.render(lang)}\n\n{body}", problem, dict(added))

    return Statement(MARKDOWN, whole(text).encode(), whole(with_tex))


def _converted(conversion: Callable[[], str], as_typed: str) -> str:
    from labjudge.domain.bounded import TooCostly, bounded

    try:
        return bounded(conversion, _CONVERSION_SECONDS)
    except TooCostly:
        return as_typed


def _from_latex(text: str, file: str, sources: Sources, lang: Lang) -> tuple[str, str]:
    """Markdown with formulas as plain text, and with formulas as TeX."""
    from labjudge.problems.statements.latex import latex_to_markdown

    contents, folder = sources.contents, file[: file.rfind("/") + 1]

    def included(found: re.Match[str]) -> str:
        part = contents.file(folder + found[1].removesuffix(".tex") + ".tex")
        return read_text(contents, part) if part else ""

    text = re.sub(r"\\(?:input|include)\{([^{}\n]+)\}", included, text, count=_MAX_INCLUDED)
    beside = (name.removeprefix(folder) for name in contents.names() if name.startswith(folder))
    pictures = [name for name in beside if name.lower().endswith(tuple(_PICTURES))]
    conversion = partial(latex_to_markdown, text, lang, sources.constants, pictures)
    return _converted(conversion, fenced(text)), _converted(partial(conversion, keep_tex=True), fenced(text))


def _from_kattis_markdown(text: str, sources: Sources) -> tuple[str, str]:
    from labjudge.problems.statements.formulas import with_plain_formulas

    known = {**sources.constants, "nextsample": "", "remainingsamples": ""}
    text = re.sub(r"\{\{(\w+)\}\}", lambda found: known.get(found[1], found[0]), text)
    return _converted(partial(with_plain_formulas, text), text), text


def _filled(file: str, text: str, problem: Problem, added: dict[str, str]) -> str:
    """Keeps the passages that hold under the problem's settings, and puts each added section at its marker."""
    lines, shown, opened = [], True, 0
    for number, line in enumerate(text.split("\n"), 1):
        marker = _MARKER.fullmatch(line.strip()) if len(line) < 200 else None
        if marker and marker[2]:
            shown, opened = _holds(file, number, marker[2].lower(), marker[3], problem), number
        elif marker and marker[1].lower() == "end":
            shown, opened = True, 0
        elif shown:
            lines.append(f"\n{added.pop(marker[1].lower(), '')}\n" if marker else line)
    if opened:
        raise Refusal("problems.unclosed_if", file=file, line=opened)
    return "\n\n".join(filter(None, ["\n".join(lines).strip("\n"), *added.values()])) + "\n"


def _holds(file: str, line: int, setting: str, listed: str, problem: Problem) -> bool:
    values = [value.strip().lower() for value in listed.split(",")]
    for word, known in ((setting, problem.choices), *((value, problem.choices.get(setting, ())) for value in values)):
        if word not in known:
            raise Refusal("problems.bad_condition", file=file, line=line, word=word, advice=suggestion(word, known))
    return problem.settings[setting] in values
