"""Finds the calls of a student's C++ operators and destructors, which are made without their names.

A sign is taken for a call unless what stands beside it is plainly of the language's or the library's types.
"""

from collections.abc import Iterator

from labjudge.languages.rules.declarations import CONVERSION, REACH, UNKNOWN_TYPE, Body, File, Own

_BUILT_IN = {
    *("bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "size_t", "int64_t", "uint64_t"),
    *("const", "std", "ostream", "istream", "ostringstream", "istringstream", "stringstream"),
}
_CONTAINERS = {"string", "vector", "array", "list", "deque", "set", "map", "unordered_set", "unordered_map", "pair"}
_OPERAND_ENDS = {"", ";", "{", "}", ",", "&&", "return"}


class Operators:
    def __init__(self, file: File, own: Own) -> None:
        self._file, self._tokens, self._own = file, file.tokens, own
        self._overloaded_for = _CONTAINERS & own.operand_types
        self._plain = (_BUILT_IN | _CONTAINERS) - self._overloaded_for - own.types

    def called_at(self, at: int, inside: Body) -> Iterator[str]:
        tokens, own = self._tokens, self._own
        if tokens[at] == "delete":
            deleted = {word for each in self._operand_after(at) for word in own.made_of.get(tokens[each], ())}
            yield from (f"~{name}" for name in deleted if f"~{name}" in own.functions)
        elif inside.function == CONVERSION and self._may_be_own(at):
            yield CONVERSION
        for name, sign in own.operators.items():
            is_here = tuple(tokens.texts[at : at + len(sign)]) == sign
            if (is_here and tokens[at - 1] == "operator") or any(map(self._may_be_own, self._operands(at, sign))):
                yield name

    def _operands(self, at: int, sign: tuple[str, ...]) -> Iterator[int]:
        """None, unless this sign stands here."""
        tokens, last = self._tokens, at + len(sign) - 1
        if sign in (("(", ")"), ("[", "]")):
            is_applied = tokens[at - 1] in (")", "]") or tokens[at - 1] in self._own.variables
            if tokens[at] == sign[0] and is_applied and at - 1 not in self._file.declaring:
                yield from self._operand_before(at)
        elif tuple(tokens.texts[at : last + 1]) == sign and not self._is_part_of_a_longer_sign(at, last):
            yield from self._operand_before(at)
            yield from self._operand_after(last)

    def _is_part_of_a_longer_sign(self, first: int, last: int) -> bool:
        before, text, after = self._tokens[first - 1], self._tokens[first], self._tokens[last + 1]
        is_a_shift = first == last and text in ("<", ">") and text in (before, after)
        return after == "=" or is_a_shift or (text == "=" and before in set("+-*/%^&|<>!"))

    def _operand_before(self, sign: int) -> Iterator[int]:
        return self._operand(range(sign - 1, sign - REACH, -1), nesting=(")", "]"), leaving=("(", "[", "="))

    def _operand_after(self, sign: int) -> Iterator[int]:
        return self._operand(range(sign + 1, sign + REACH), nesting=("(", "["), leaving=(")", "]"))

    def _operand(self, places: range, nesting: tuple[str, ...], leaving: tuple[str, ...]) -> Iterator[int]:
        depth = 0
        for at in places:
            text = self._tokens[at]
            if not depth and (text in _OPERAND_ENDS or text in leaving):
                return
            depth += (text in nesting) - (text in leaving and text != "=")
            yield at

    def _may_be_own(self, at: int) -> bool:
        """Of `node.next->value`, only the last name tells the type."""
        tokens, own, name = self._tokens, self._own, self._tokens[at]
        if not name.isidentifier() or tokens[at + 1] in (".", "->"):
            return False
        if name in ("this", *self._overloaded_for) or name in own.types or name in own.macros:
            return True
        if name in own.made_of or name in own.variables:
            return not own.made_of.get(name, {UNKNOWN_TYPE}) <= self._plain
        return tokens[at - 1] in (".", "->") and name not in ("size", "length", "empty")
