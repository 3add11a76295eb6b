"""Turns `%I64d`, Windows' way to print 64 bits, into `%lld`: in formats, and in no other string."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from labjudge.languages.lexing import C_LIKE, apply_edits, code_only

_TOKEN = re.compile(rf"{C_LIKE}|#[ \t]*+define[ \t]++(?P<macro>\w++)|(?P<name>\w++)|\\\n|[=!<>]=|[(),;=\n\[\]]", re.S)
_CONVERSION = r"%%|(%[-+ #0-9.*]{0,12})I64(?=[diouxX])"
# A macro that stands for printf or scanf, or a function that takes `...`.
_WRAPPER = (
    r"#[ \t]*+define[ \t]++(\w++)(?:\\\n|[^\n#]){0,500}?(?:printf|scanf)"
    r"|\b(\w++)\s*+\([^(){};]{0,300}\.\.\.\s*+\)"
)
_FILLS_FIRST_ARGUMENT = ("strcpy", "strncpy", "strcat", "strncat")


@dataclass(slots=True)
class _Call:
    function: str
    in_format: bool
    """The call as a whole stands in another's format."""
    argument: int = 0


@dataclass(frozen=True, slots=True)
class _Use:
    """Of a string or a name."""

    token: re.Match[str]
    in_format: bool
    holder: str
    """The macro or variable that it is put into, if any."""


def with_portable_formats(files: Mapping[str, str]) -> Mapping[str, str]:
    if not any("I64" in text for text in files.values()):
        return files
    code = "\n".join(code_only(text, C_LIKE) for text in files.values())
    wrappers = {macro or function for macro, function in re.findall(_WRAPPER, code)}
    uses = {name: list(_uses(text, wrappers)) for name, text in files.items()}
    holders = _holders_of_formats([use for each in uses.values() for use in each])
    return {name: apply_edits(text, _edits(uses[name], holders)) for name, text in files.items()}


def _edits(uses: list[_Use], holders: set[str]) -> list[tuple[int, int, str]]:
    formats = (use.token for use in uses if use.in_format or use.holder in holders)
    return [(*token.span(), re.sub(_CONVERSION, _portable, token[0])) for token in formats]


def _portable(conversion: re.Match[str]) -> str:
    return f"{conversion[1]}ll" if conversion[1] else conversion[0]


def _holders_of_formats(uses: list[_Use]) -> set[str]:
    """The names that stand in a format, and those that are put into one of these."""
    held: dict[str, list[str]] = {}
    names = [use for use in uses if use.token["name"]]
    for use in names:
        held.setdefault(use.holder, []).append(use.token[0])
    found = [use.token[0] for use in names if use.in_format]
    for name in found:
        found += held.pop(name, [])
    return set(found)


def _uses(text: str, wrappers: set[str]) -> Iterator[_Use]:
    calls: list[_Call] = []
    name = holder = macro = ""
    brackets = 0
    for token in _TOKEN.finditer(text):
        word, in_format = token[0], bool(calls) and _is_in_format(calls[-1], wrappers)
        if token["name"] or word.endswith('"'):
            yield _Use(token, in_format, macro or holder)
            name = name if brackets else token["name"] or ""
        elif token["macro"] or word == "\n":
            macro = token["macro"] or ""
        elif word in ("[", "]"):
            brackets = brackets + 1 if word == "[" else max(brackets - 1, 0)
        elif word == "(":
            calls.append(_Call(name, in_format))
        elif word == ")" and calls:
            calls.pop()
        elif word == "," and calls:
            if calls[-1].function in _FILLS_FIRST_ARGUMENT and not calls[-1].argument:
                holder = name
            calls[-1].argument += 1
        elif word in ("=", ";"):
            holder = name if word == "=" else ""


def _is_in_format(call: _Call, wrappers: set[str]) -> bool:
    if standard := re.fullmatch(r"_?v?(f|s|sn|d|as)?w?(?:printf|scanf)(?:_s)?", call.function):
        return call.argument == {None: 0, "sn": 2}.get(standard[1], 1)
    return call.in_format or call.function in wrappers
