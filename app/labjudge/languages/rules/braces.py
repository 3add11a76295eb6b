"""Reads C, C++ and Java."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from labjudge.languages.lexing import blank, code_only
from labjudge.languages.rules.reading import Reading, Tokens, Use
from labjudge.languages.source import Source

_INCLUDE = r"(?m)^[ \t]*+#[ \t]*+include[ \t]*+(<[^>\n]*+>)?.*"
_DIRECTIVE_LINE = r"(?m)^[ \t]*+#(?:\\\n|.)*+"
_CONTROL = {"if", "for", "while", "switch", "catch", "try", "synchronized", "constexpr", "noexcept"}
# A name after one of these is used, not declared.
_NO_TYPES = {
    *_CONTROL,
    *("return", "else", "do", "case", "new", "delete", "throw", "throws", "sizeof", "using", "import", "goto"),
    *("extends", "implements", "instanceof", "assert", "yield", "and", "or", "not", "typename"),
}
_MODIFIERS = {"const", "static", "final", "public", "private", "protected", "typedef", "inline", "extern", "volatile"}
_DECLARE_TYPES = {"class", "struct", "union", "enum", "interface", "record", "namespace"}
_IN_TEMPLATE = {",", "::", ".", "*", "&", "?", "[", "]", "(", ")"}
_BRACKETS = {")": "(", "]": "[", "}": "{"}
# How far a type or a function's heading is followed, which keeps the reading linear.
_REACH = 60


@dataclass(slots=True)
class _Own:
    """The names that a student declares, in any file and any scope."""

    functions: set[str] = field(default_factory=set)
    types: set[str] = field(default_factory=set)
    variables: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """With the types that each is given."""


class _File:
    def __init__(self, name: str, code: str) -> None:
        self.name = name
        self.includes = [
            (found[1], code.count("\n", 0, found.start()) + 1) for found in re.finditer(_INCLUDE, code) if found[1]
        ]
        code = re.sub(_INCLUDE, lambda found: blank(found[0]), code)
        self.macros = set(re.findall(r"#[ \t]*+define[ \t]++(\w+)", code))
        # A macro's text is a statement of its own, in which its name declares nothing.
        code = re.sub(
            _DIRECTIVE_LINE, lambda found: re.sub(r"#\s*+\w*+[ \t]*+\w*+", ";(", found[0], count=1) + ");", code
        )
        self.tokens = Tokens(code)
        self.closing = _closing_brackets(self.tokens)
        self.bodies: dict[int, tuple[str, int]] = {}
        """By where each opens: its function, and where it closes."""
        self.declaring: set[int] = set()

    def declare(self, own: _Own) -> None:
        tokens = self.tokens
        own.functions |= self.macros
        list_types: dict[int, str] = {}  # at each comma that goes on with a declaration, as in `int low, high`
        for at, name in tokens.names():
            kind = self._type_before(at) or list_types.get(at - 1 - (tokens[at - 1] in ("*", "&")))
            if name in _NO_TYPES or name in _MODIFIERS or name in _DECLARE_TYPES:
                continue
            if tokens[at - 1] in _DECLARE_TYPES or (tokens[at - 1], tokens[at + 1]) == ("using", "="):
                own.types.add(name)
            elif tokens.texts[at - 2 : at + 3] == ["(", "*", name, ")", "("] and tokens[at - 3] not in _NO_TYPES:
                own.variables[name].add("function")
            elif (body := self._body_after(at)) is not None:
                own.functions.add(name)
                self.bodies[body] = (name, self.closing.get(body, body))
            elif kind and tokens[at + 1] in ("=", ";", ",", ")", "[", ":", "(", "{"):
                # `T name(…)` with no body is a prototype, unless T is a class that is given arguments.
                if tokens[at + 1] != "(" or tokens[at - 1] == ">" or kind[0].isupper() or kind == "string":
                    own.variables[name].add(kind)
                if (comma := self._next_declarator(at)) is not None:
                    list_types[comma] = kind
            else:
                continue
            self.declaring.add(at)
        for at, text in enumerate(tokens.texts):  # typedef struct { … } name;
            if (
                text == "}"
                and tokens[at + 1].isidentifier()
                and tokens[at + 2] == ";"
                and tokens[at + 1] not in _NO_TYPES
            ):
                own.types.add(tokens[at + 1])

    def read(self, own: _Own, reading: Reading) -> None:
        tokens = self.tokens
        reading.uses += [Use(header, self.name, line) for header, line in self.includes]
        imported = dict(self._static_imports())
        inside: list[tuple[str, int]] = []
        for at, name in enumerate(tokens.texts):
            while inside and inside[-1][1] < at:
                inside.pop()
            if at in self.bodies:
                inside.append(self.bodies[at])
            if not name.isidentifier() or at in self.declaring:
                continue
            if tokens[at + 1] == "(" and tokens[at + 2] == name and name in own.variables:
                reading.calls[name].add(name)  # a lambda that is passed to itself
            if owners := self._foreign_owners(at, own):
                reading.uses += [Use(f"{owner}.{name}", self.name, tokens.lines[at]) for owner in owners]
            elif name in own.functions:
                if inside and (
                    tokens[at + 1] in ("(", "<")
                    or tokens[at - 1] == "::"
                    or not (name in own.variables or name in own.types)
                ):
                    reading.calls[inside[-1][0]].add(name)
            elif name not in own.types and not self._is_own_variable(at, own):
                owners = (
                    [imported[name]] if name in imported else [each for key, each in imported.items() if key[0] == "*"]
                )
                reading.uses += [
                    Use(use, self.name, tokens.lines[at]) for use in (name, *(f"{each}.{name}" for each in owners))
                ]

    def _is_own_variable(self, at: int, own: _Own) -> bool:
        """Called, it is a library's namesake, unless its type can be called."""
        kinds = own.variables.get(self.tokens[at])
        if not kinds or self.tokens[at + 1] != "(":
            return bool(kinds)
        after = self.tokens[self.closing.get(at + 1, at) + 1]
        initialises_a_member = self.tokens[at - 1] in (":", ",") and after in ("{", ",")
        return initialises_a_member or bool(kinds & {"auto", "function", *own.types})

    def _foreign_owners(self, at: int, own: _Own) -> list[str]:
        """For `std::sort`, `Arrays.sort` or `list.sort`: the library's class or namespace."""
        tokens = self.tokens
        owner = tokens[at - 2]
        if tokens[at - 1] not in (".", "->", "::") or not owner.isidentifier() or owner in own.types:
            return []
        if kinds := own.variables.get(owner):
            is_library = (
                not kinds & {"auto", "var", *own.types} and min(map(len, kinds)) > 1
            )  # one letter is a parameter
            return sorted(kinds) if is_library and tokens[at + 1] == "(" else []
        return (
            [owner]
            if (tokens[at - 1] == "::" and owner not in ("this", "super", *_NO_TYPES)) or owner[0].isupper()
            else []
        )

    def _static_imports(self) -> Iterator[tuple[str, str]]:
        text = " ".join(self.tokens.texts)
        for owner, name in re.findall(r"\bimport static (?:\w+ \. ){0,20}(\w+) \. (\w+|\*) ;", text):
            yield (name if name != "*" else f"*{owner}"), owner

    def _type_before(self, at: int) -> str | None:
        """The `vector` of `vector<int> &name`, if the name stands where one is declared."""
        tokens, before = self.tokens, at - 1
        while before > at - _REACH and (tokens[before] in ("*", "&", "&&", "[", "]")):
            before -= 1
        if tokens[at - 1] == "&&" and tokens[before] != "auto":
            return None
        may_be_a_product = tokens[at - 1] in ("*", "&")
        if tokens[before] == ">":
            before = self._template_start(before) - 1
        kind = tokens[before]
        if not kind.isidentifier() or kind in _NO_TYPES or kind in _MODIFIERS or tokens[at - 1] == "[":
            return None
        if may_be_a_product:
            start = tokens[before - 1]
            in_parameters = start in ("(", ",") and tokens[at + 1] != "("
            if not (
                start in ("", ";", "{", "}", "::") or in_parameters or (start.isidentifier() and start not in _NO_TYPES)
            ):
                return None
        return kind

    def _template_start(self, end: int) -> int:
        """Where its `<` is; -1 if this `>` compares or shifts."""
        depth = 0
        for at in range(end, end - _REACH, -1):
            text = self.tokens[at]
            depth += (text == ">") - (text == "<")
            if not depth:
                return at if self.tokens[at - 1] != "<" else -1
            if not (text in _IN_TEMPLATE or text in ("<", ">") or text[:1].isalnum() or text[:1] == "_"):
                break
        return -1

    def _body_after(self, at: int) -> int | None:
        """Where the body opens, if a function or a named lambda is defined here."""
        tokens, heading = self.tokens, at + 1
        if tokens[at + 1] == "=" and tokens[at + 2] == "[":
            heading = self.closing.get(at + 2, at) + 1
        elif tokens[at - 1] in ("new", ".", "->", ",") or (tokens[at - 1] == ":" and tokens[at - 2] == ")"):
            return None
        if tokens[heading] != "(" or heading not in self.closing:
            return None
        after = self.closing[heading] + 1
        initialises = tokens[after] == ":" and tokens[after + 2] in ("(", "{") and tokens[at - 1] != "?"
        for _ in range(_REACH):
            if tokens[after] == "{":
                return after
            if initialises and tokens[after] == "(":
                after = self.closing.get(after, after)
            elif not (
                tokens[after].isidentifier()
                or tokens[after] in ("->", "::", "<", ">", "*", "&", ".", ",")
                or (initialises and tokens[after] == ":")
            ):
                break
            after += 1
        return None

    def _next_declarator(self, at: int) -> int | None:
        for _ in range(_REACH):
            at = self.closing.get(at, at) + 1
            if self.tokens[at] in (",", ";", ")", "}", ""):
                return at if self.tokens[at] == "," else None
        return None


def read(source: Source) -> Reading:
    files = [_File(name, code_only(text, source.language.not_code)) for name, text in source.files.items()]
    own, reading = _Own(), Reading()
    for file in files:
        file.declare(own)
    for file in files:
        file.read(own, reading)
    return reading


def _closing_brackets(tokens: Tokens) -> dict[int, int]:
    closing, opened = {}, defaultdict[str, list[int]](list)
    for at, text in enumerate(tokens.texts):
        if text in _BRACKETS.values():
            opened[text].append(at)
        elif text in _BRACKETS and opened[_BRACKETS[text]]:
            closing[opened[_BRACKETS[text]].pop()] = at
    return closing
