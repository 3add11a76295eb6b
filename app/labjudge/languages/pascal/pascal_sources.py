"""Lays out Pascal files so that fpc on Linux finds what it found on Windows. Every line keeps its number."""

import re
from collections.abc import Container, Mapping

from labjudge.languages.language import SourceFiles
from labjudge.languages.lexing import PASCAL, apply_edits, blank, code_only
from labjudge.languages.names import Includes, extension_of
from labjudge.languages.workspace import SUPPORT

# No unit can have this name, so a program saved as `math.pas` may still use the unit Math.
MAIN = "main-program.pas"
# The same in Windows-1250, where a Polish letter is one byte and so fits a `char`.
NARROW_MAIN = "narrow-program.pas"
READ_ONLY_UNIT = "labjudge_read_only"
_STAND_INS = {"crt": "crt.pas", "wincrt": "crt.pas", "windows": "windows.pas"}
_HEADING = r"(?is)\s*+(?:unit\b.*?\bimplementation\b|program\b[^;]*+;)?(?:\s*+uses\b[^;]*+;)?"


def programs(files: Mapping[str, str]) -> list[str]:
    """The heading `program` is optional, so a program is whatever ends in `end.` and is no unit."""
    codes = {name: code_only(text, PASCAL) for name, text in files.items()}
    return [name for name, code in codes.items() if not _unit_name(code) and re.search(r"(?i)\bend\s*+\.", code)]


def with_declarations(text: str, declarations: str) -> str:
    """They come before a program's own, or those of a unit's implementation."""
    heading = re.match(_HEADING, code_only(text, PASCAL))
    at = heading.end() if heading else 0
    return text[:at] + declarations + text[at:]


def is_part(text: str) -> bool:
    return re.match(r"(?i)\s*+(unit|library)\s", code_only(text, PASCAL)) is not None


def staged(source: SourceFiles, teachers: Container[str] = ()) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files to compile, and the student's name for each."""
    places = {source.main: MAIN}
    home = source.main.rpartition("/")[0]
    # Of two units with one name, the teacher's wins; then the one beside the program, over one among backups.
    nearest_first = sorted(
        source.files, key=lambda name: (name not in teachers, name.rpartition("/")[0] != home, len(name))
    )
    for number, name in enumerate(nearest_first):
        unit = _unit_name(code_only(source.files[name], PASCAL))
        place = f"{unit}.pas" if unit and f"{unit}.pas" not in places.values() else f"included-{number}.inc"
        places.setdefault(name, place)
    includes = Includes(places)
    files = {place: _portable(name, source.files[name], places, includes) for name, place in places.items()}
    for unit, stand_in in _STAND_INS.items():
        if f"{unit}.pas" not in files and any(unit in text.lower() for text in source.files.values()):
            text = (SUPPORT / stand_in).read_text(encoding="utf-8")
            files[f"{unit}.pas"] = re.sub(r"(?m)^unit \w+;", f"unit {unit};", text)
    if any(re.search(r"(?i)\bfile\s*+(of\b|;)", text) for text in source.files.values()):
        files[f"{READ_ONLY_UNIT}.pas"] = (SUPPORT / "read_only.pas").read_text(encoding="utf-8")
    encoded = {place: text.encode() for place, text in files.items()}
    if re.search(r"'[^\x00-\x7f]'", files[MAIN]):
        encoded[NARROW_MAIN] = files[MAIN].encode("cp1250", "replace")
    return encoded, {NARROW_MAIN: source.main} | {place: name for name, place in places.items()}


def _unit_name(code: str) -> str | None:
    found = re.match(r"(?ia)\s*+unit\s++([a-z_][\w.]{0,126})", code)
    return found[1].lower() if found else None


def _portable(name: str, text: str, places: dict[str, str], includes: Includes) -> str:
    edits = []
    code = code_only(text, PASCAL)
    heading = re.match(r"(?i)\s*+program\s++(\w++)[^;]*+;\s*+uses\b([^;]*)", code)
    if heading and heading[1].lower() in re.findall(r"\w+", heading[2].lower()):  # a program named like a unit
        edits.append((*heading.span(1), f"{heading[1]}_"))
    # Delphi writes `uses System.SysUtils, Board in 'src\Board.pas'`.
    for clause in re.finditer(r"(?i)\buses\b[^;]*", code):
        for extra in re.finditer(r"(?i)\b(?:system|winapi)\.(?=\w)|\bin\b[^,;]*", clause[0]):
            start = clause.start() + extra.start()
            written = re.match(r"(?i)in\s*'[^'\n]*'|\w+\.", text[start : clause.start() + extra.end()])
            if written:
                edits.append((start, start + written.end(), blank(written[0])))
    for comment in re.finditer(PASCAL, text, re.DOTALL):
        if re.match(r"(?i)\{\$(r|resource|m)\s+[^\s+-]", comment[0]):  # an icon for Windows, a stack for DOS
            edits.append((*comment.span(), blank(comment[0])))
        elif comment[0].startswith("{$") and (check := re.search(r"(?i)(?<=[$,]S)\+", comment[0])):
            # fpc checks against 4 MiB, whatever the stack really is.
            edits.append((comment.start() + check.start(), comment.start() + check.end(), "-"))
        elif directive := re.fullmatch(r"(?i)(?:\{|\(\*)\$(?:i|include) ++([^\n}*]{1,300})(?:\}|\*\))", comment[0]):
            wanted = directive[1].strip(" '\"")
            spellings = [wanted] if extension_of(wanted) else [wanted + end for end in (".inc", ".pp", ".pas")]
            if found := next(filter(None, (includes.find(spelling, name) for spelling in spellings)), None):
                edits.append((*comment.span(), f"{{$I {places[found]}}}"))
    return apply_edits(text, edits)
