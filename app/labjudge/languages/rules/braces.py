"""Reads C, C++ and Java."""

import re
from collections.abc import Iterator

from labjudge.languages.lexing import code_only
from labjudge.languages.rules.declarations import NO_TYPES, UNKNOWN_TYPE, Body, File, Own
from labjudge.languages.rules.operators import Operators
from labjudge.languages.rules.reading import Reading, Use
from labjudge.languages.source import Source


def read(source: Source) -> Reading:
    language = source.language
    files = [
        File(name, code_only(text, language.not_code), is_java=language.name == "java")
        for name, text in source.files.items()
    ]
    own, reading = Own(macros={macro for file in files for macro in file.macros}), Reading()
    for file in files:
        file.declare(own)
    for file in files:
        _Reader(file, own, reading).read()
    return reading


class _Reader:
    def __init__(self, file: File, own: Own, reading: Reading) -> None:
        self._file, self._tokens, self._own, self._reading = file, file.tokens, own, reading
        self._imported = dict(self._static_imports())
        self._operators = Operators(file, own)

    def read(self) -> None:
        file = self._file
        self._reading.uses += [Use(header, file.name, line) for header, line in file.includes]
        inside: list[Body] = []
        for at, text in enumerate(self._tokens.texts):
            while inside and inside[-1].end < at:
                inside.pop()
            if at in file.bodies:
                inside.append(file.bodies[at])
            if text.isidentifier() and at not in file.declaring:
                self._name(at, inside[-1] if inside else None)
            if inside:
                self._unnamed_calls(at, inside[-1])

    def _unnamed_calls(self, at: int, inside: Body) -> None:
        for name in self._operators.called_at(at, inside):
            called = (_overload(name, parameters) for parameters in self._own.functions[name])
            self._reading.calls[_overload(inside.function, inside.parameters)].update(called)

    def _name(self, at: int, inside: Body | None) -> None:
        tokens, own, name = self._tokens, self._own, self._tokens[at]
        if tokens[at + 1] == "(" and tokens[at + 2] == name and name in own.variables:
            self._reading.calls[name].add(name)  # a lambda that is passed to itself
        used = []
        if owners := self._foreign_owners(at):
            used = [f"{owner}.{name}" for owner in owners]
        elif name in own.functions:
            if inside and self._is_a_call(at):
                called = (_overload(name, parameters) for parameters in self._fitting_overloads(at))
                self._reading.calls[_overload(inside.function, inside.parameters)].update(called)
        elif name not in own.macros and name not in own.types and not self._is_own_variable(at):
            used = [name, *(f"{owner}.{name}" for owner in self._imported_from(name))]
        self._reading.uses += [Use(each, self._file.name, tokens.lines[at]) for each in used]

    def _is_a_call(self, at: int) -> bool:
        """Also a function that is handed to another."""
        tokens, own, name = self._tokens, self._own, self._tokens[at]
        if (tokens[at - 2], tokens[at - 1]) == ("super", "."):
            return False
        return (
            tokens[at + 1] in ("(", "<") or tokens[at - 1] == "::" or not (name in own.variables or name in own.types)
        )

    def _fitting_overloads(self, at: int) -> set[int]:
        """All, unless the arguments can be counted: a template's brackets and a macro may hold commas too."""
        tokens, own = self._tokens, self._own
        overloads = own.functions[tokens[at]]
        if tokens[at + 1] != "(" or tokens[at] in own.flexible:
            return overloads
        arguments = [tokens[each] for each in self._file.inside(at + 1)]
        if ("<" in arguments and ">" in arguments) or own.macros.intersection(arguments):
            return overloads
        return overloads & {arguments.count(",") + bool(arguments)}

    def _is_own_variable(self, at: int) -> bool:
        """Called, it is a library's namesake, unless its type can be called."""
        tokens, own = self._tokens, self._own
        kinds = own.variables.get(tokens[at])
        if not kinds or tokens[at + 1] != "(":
            return bool(kinds)
        after = tokens[self._file.closing.get(at + 1, at) + 1]
        initialises_a_member = tokens[at - 1] in (":", ",") and after in ("{", ",")
        is_of_a_record = tokens[at - 1] == "." and not own.types.isdisjoint(own.variables.get(tokens[at - 2], ()))
        return initialises_a_member or is_of_a_record or bool(kinds & {UNKNOWN_TYPE, "function", *own.types})

    def _foreign_owners(self, at: int) -> list[str]:
        """For `std::sort`, `Arrays.sort` or `list.sort`: the library's class or namespace.

        After `->` it is not known: a library's pointer or iterator may well lead to the student's own class.
        """
        tokens, own = self._tokens, self._own
        sign, owner = tokens[at - 1], tokens[at - 2]
        if sign == "." and owner == ")":
            created = self._file.opening.get(at - 2, at) - 1
            return [tokens[created]] if tokens[created - 1] == "new" and self._is_a_library_class(created) else []
        if sign not in (".", "::") or not owner.isidentifier() or owner in own.types:
            return []
        if tokens[at - 4] == "System" and self._is_a_library_class(at - 4):
            return [f"System.{owner}"]
        if kinds := own.variables.get(owner):
            may_be_own = kinds & {UNKNOWN_TYPE, "var", "package", *own.types}
            is_a_parameter = min(map(len, kinds)) == 1  # of a template
            return sorted(kinds) if tokens[at + 1] == "(" and not may_be_own and not is_a_parameter else []
        is_a_namespace = sign == "::" and owner not in ("this", "super", *NO_TYPES)
        return [owner] if is_a_namespace or self._is_a_library_class(at - 2) else []

    def _is_a_library_class(self, at: int) -> bool:
        return self._tokens[at][:1].isupper() and self._tokens[at] not in self._own.types

    def _imported_from(self, name: str) -> list[str]:
        if name in self._imported:
            return [self._imported[name]]
        return [owner for key, owner in self._imported.items() if key[0] == "*"]

    def _static_imports(self) -> Iterator[tuple[str, str]]:
        text = " ".join(self._tokens.texts)
        for owner, name in re.findall(r"\bimport static (?:\w+ \. ){0,20}(\w+) \. (\w+|\*) ;", text):
            yield (name if name != "*" else f"*{owner}"), owner


def _overload(function: str, parameters: int) -> str:
    return f"{function}/{parameters}"
