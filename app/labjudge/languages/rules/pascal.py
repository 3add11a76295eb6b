"""Reads Pascal."""

import re

from labjudge.languages.lexing import PASCAL, code_only
from labjudge.languages.rules.reading import Reading, Tokens, Use
from labjudge.languages.source import Source

_ROUTINES = ("procedure", "function", "constructor", "destructor")
_BLOCKS = ("begin", "case", "try", "asm")
_SECTIONS = ("var", "const", "type", "out")
_MOST_IN_A_LIST = 200


def read(source: Source) -> Reading:
    codes = {name: code_only(text, PASCAL).lower() for name, text in source.files.items()}
    files = {name: Tokens(code) for name, code in codes.items()}
    whole = "\n".join(codes.values())
    own = {name for tokens in files.values() for name in _declared(tokens)}
    units = {
        "system",
        *(unit for clause in re.findall(r"\buses\b([^;]*)", whole) for unit in re.findall(r"\w+", clause)),
    }
    reading = Reading(ignores_case=True)
    for file, tokens in files.items():
        for at, name in tokens.names():
            owner = tokens[at - 2] if tokens[at - 1] == "." else ""
            if owner in units - own:
                reading.uses.append(Use(f"{owner}.{name}", file, tokens.lines[at]))
            elif name not in own:
                reading.uses.append(Use(f"{owner}.{name}".lstrip("."), file, tokens.lines[at]))
        _read_calls(tokens, reading)
    return reading


def _declared(tokens: Tokens) -> set[str]:
    own, depth = set(), 0
    for at, name in tokens.names():
        depth = _depth_after(name, depth)
        if tokens[at - 1] in (*_ROUTINES, "program", "unit", "property"):
            own.add(_routine_name(tokens, at))
        elif not depth and tokens[at - 1] in (";", "(", ",", "record", "private", "public", "protected", *_SECTIONS):
            rest = at + 1
            while tokens[rest] == "," and rest < at + _MOST_IN_A_LIST:
                rest += 2
            if tokens[rest] in (":", "=", ")"):  # the last ends an enumeration
                own.add(name)
    return own


def _depth_after(word: str, depth: int) -> int:
    """Of statements. Outside them, `case` and `end` belong to a record or a class."""
    if word == "begin" or (depth and word in _BLOCKS):
        return depth + 1
    return depth - 1 if depth and word == "end" else depth


def _routine_name(tokens: Tokens, at: int) -> str:
    return tokens[at + 2] if tokens[at + 1] == "." else tokens[at]


def _read_calls(tokens: Tokens, reading: Reading) -> None:
    """A block belongs to the latest heading that has none yet, unless it is the main program."""
    waiting: list[tuple[str, bool]] = []
    methods = {tokens[at + 3] for at, word in tokens.names() if word in _ROUTINES and tokens[at + 2] == "."}
    depth = start = 0
    for at, word in tokens.names():
        before, depth = depth, _depth_after(word, depth)
        if not depth and word in _ROUTINES and tokens[at + 1].isidentifier():
            waiting.append((_routine_name(tokens, at + 1), word == "function"))
        elif not depth and word in ("forward", "external") and waiting:
            waiting.pop()
        elif depth and not before:
            start = at
        elif before and not depth and waiting and tokens[at + 1] != ".":
            routine, is_function = waiting.pop()
            # Without brackets, a function's name is its result, in the functions inside it too.
            # After a dot, a name that no method has is a record's field.
            results = {name for name, function in (*waiting[-8:], (routine, is_function)) if function}
            reading.calls[routine] |= {
                tokens[each]
                for each in range(start, at)
                if tokens[each + 1] not in (":=", "[", "^")
                and tokens[each - 1] != "inherited"
                and (
                    tokens[each + 1] == "("
                    or (tokens[each] in methods if tokens[each - 1] == "." else tokens[each] not in results)
                )
            }
