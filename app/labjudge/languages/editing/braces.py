"""Finds the sites of C, C++ and Java, which write statements alike. What it misreads, the compiler refuses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from labjudge.languages.editing.replacements import confused, merged, operators
from labjudge.languages.editing.sites import Rank, Rewrite, Role, Site, Switch, Type, Variable
from labjudge.languages.editing.tokens import Kind, Token, closing, find, split, text_at

REPLACEMENTS = merged(
    operators(equal="==", unequal="!=", arithmetic="* / %", assignment="="),
    confused(Rank.COMMON, "&& ||", "++ --", "true false"),
    {"!": [("", Rank.LIKELY)], "/": [("* 1.0 /", Rank.LIKELY)]},
)
SEQUENCE = "{{ {} {} }}"
PLACEHOLDER = r"%[-+ 0#]*\d*(?:\.\d+)?(?:hh|h|ll|l|L|z)?[diuxXfFeEgGcs]"

_TYPES = {
    **dict.fromkeys(("int", "long", "short", "unsigned", "size_t", "int64_t", "ll"), Type.WHOLE),
    **dict.fromkeys(("float", "double"), Type.REAL),
    **dict.fromkeys(("string", "String"), Type.TEXT),
    "char": Type.CHARACTER,
}
_NO_TYPES = ("return", "goto", "throw", "delete", "new", "assert", "yield", "else", "case", "sizeof")
_CONSTANT = {"const", "constexpr", "static", "final", "extern", "typedef", "using"}
_CHANGES = ("+=", "-=", "*=", "++", "=")
# In a statement's shape each word is `w`: a type, and then a name.
_DECLARATION = re.compile(r"(w(?:(?:::|\.)w|w|<[w<>,.:*\[\]n]*>|\[\])*[*&]*)w(?=$|[=,\[({:])")

Scope = dict[str, Variable]


@dataclass(frozen=True, slots=True)
class Dialect:
    has_comma_operator: bool
    """Otherwise nothing can be chosen in the head of a `for`."""
    wider_types: dict[str, tuple[str, ...]]


def sites_in(text: str, tokens: Sequence[Token], dialect: Dialect, constants: Scope) -> list[Site]:
    parser = _Parser(text, tokens, dialect)
    parser.members(0, len(tokens), dict(constants))
    return parser.sites


def statement_switch(number: int, original: str, variants: Sequence[str]) -> Switch:
    branches = [f"else if (labjudge_variant == {at}) {{ {variant} }}" for at, variant in enumerate(variants, 1)]
    return Switch(f"{{ if (labjudge_step({number}) == 0) {{ {original} }}", branches, f"else {{ {original} }} }}")


def expression_switch(number: int, original: str, variants: Sequence[str], cast: str = "") -> Switch:
    branches = [f": labjudge_variant == {at} ? {cast}({variant})" for at, variant in enumerate(variants, 1)]
    return Switch(f"(labjudge_step({number}) == 0 ? {cast}({original})", branches, f": {cast}({original}))")


def first_value_switch(number: int, variants: Sequence[str]) -> Switch:
    """With no value a variable holds one that helps nobody, so that no edit passes by what happened to be there."""
    switch = expression_switch(number, "85", [variant.removeprefix(" = ") for variant in variants])
    return switch._replace(opening=f" = {switch.opening}")


def mistaken_assignments(site: Site) -> Iterator[Rewrite]:
    for token in site.tokens:
        if token.text == "=" and site.role is Role.CONDITION:
            yield Rewrite(token.start, token.end, "==", Rank.COMMON)
        elif token.text == "==" and site.role is Role.STATEMENT and token is site.tokens[1]:
            yield Rewrite(token.start, token.end, "=", Rank.COMMON)


class _Parser:
    """Each method for a statement takes the index of its first token, and returns the index after its last."""

    def __init__(self, text: str, tokens: Sequence[Token], dialect: Dialect) -> None:
        self._text, self._tokens, self._dialect = text, tokens, dialect
        self.sites: list[Site] = []

    def members(self, at: int, end: int, scope: Scope) -> None:
        """Of a file, a namespace or a class."""
        tokens = self._tokens
        while at < end:
            stop = min(find(tokens, at, ";", "{", "="), end)
            head = [token.text for token in tokens[at:stop]]
            if text_at(tokens, stop) != "{":
                stop = min(find(tokens, at, ";"), end)
                if "(" not in head:
                    self._declaration(tokens[at:stop], scope, is_local=False)
            elif "enum" in head:
                names = tokens[stop : closing(tokens, stop)]
                scope |= {name.text: Variable(Type.CONSTANT) for name in names if name.kind is Kind.WORD}
            elif "(" in head and "record" not in head:
                self._function(at + head.index("("), stop, dict(scope))
            else:
                self.members(stop + 1, closing(tokens, stop), dict(scope))
            at = 1 + (closing(tokens, stop) if text_at(tokens, stop) == "{" else stop)

    def _function(self, parameters: int, body: int, scope: Scope) -> None:
        for parameter in split(self._tokens[parameters + 1 : closing(self._tokens, parameters)], ","):
            self._declaration(parameter, scope, is_local=False)
        self._block(body, scope)

    def _block(self, at: int, outer: Scope) -> int:
        end, scope, at = closing(self._tokens, at), dict(outer), at + 1
        plain: list[Site | None] = []
        while at < end:
            known, before = len(self.sites), dict(scope)
            after = max(self._statement(at, scope), at + 1)
            added = self.sites[known:]
            is_plain = len(added) == 1 and added[0].role is Role.STATEMENT and added[0].start == self._tokens[at].start
            plain.append(added[0] if is_plain else None)
            if self._tokens[at].text in ("for", "while", "do"):
                self._missing_first_values(self._tokens[at:after], before)
            at = after
        for first, second in pairwise(plain):
            if first and second:
                self._exchange(first, second)
        return end + 1

    def _statement(self, at: int, scope: Scope) -> int:
        tokens = self._tokens
        match text_at(tokens, at):
            case "" | "}":
                return at
            case ";":
                return at + 1
            case "{":
                return self._block(at, scope)
            case "if" | "while" | "for" | "switch" | "catch" | "synchronized" if text_at(tokens, at + 1) == "(":
                return self._headed(at, dict(scope))
            case "do":
                after = self._statement(at + 1, scope)
                self._condition(tokens[after + 2 : closing(tokens, after + 1)], scope)
                return find(tokens, after, ";") + 1
            case "try" | "finally":
                return self._block(find(tokens, at, "{"), scope)
            case "case" | "default":
                return self._label(at)
            case _ if text_at(tokens, at + 1) == ":":
                return at + 2
        end = find(tokens, at, ";")
        if not self._declaration(tokens[at:end], scope, is_local=True) and text_at(tokens, end) == ";":
            removal = Rewrite(tokens[at].start, tokens[end].end, ";", Rank.LIKELY)
            removals = [] if tokens[at].text in ("return", "throw") else [removal]
            self.sites.append(Site.of(Role.STATEMENT, tokens[at : end + 1], scope, removals))
        return end + 1

    def _label(self, at: int) -> int:
        tokens = self._tokens
        end = find(tokens, at, ":", "->")
        falls_into = text_at(tokens, at - 1) == ";" and text_at(tokens, at - 2) not in ("break", "continue")
        if falls_into and text_at(tokens, end) == ":":
            self._fixed(tokens[at - 1], "; break;", Rank.COMMON)
        return end + 1

    def _headed(self, at: int, scope: Scope) -> int:
        tokens, keyword = self._tokens, self._tokens[at]
        end = closing(tokens, at + 1)
        head = tokens[at + 2 : end]
        if keyword.text == "for":
            self._for_head(head, scope)
        elif keyword.text in ("if", "while"):
            self._condition(head, scope)
            self._fixed(keyword, "while" if keyword.text == "if" else "if", Rank.RARE)
        if text_at(tokens, end + 1) == ";":
            self._fixed(tokens[end + 1], "", Rank.COMMON)
        after = self._statement(end + 1, scope)
        if keyword.text != "if" or text_at(tokens, after) != "else":
            return after
        self._fixed(tokens[after], "", Rank.LIKELY)
        return self._statement(after + 1, scope)

    def _for_head(self, head: Sequence[Token], scope: Scope) -> None:
        first, *rest = split(head, ";")
        effects = [] if self._declaration(first, scope, is_local=bool(rest)) else [first]
        if len(rest) == 2:
            role = Role.EFFECT if self._dialect.has_comma_operator else Role.FIXED
            self._condition(rest[0], scope)
            self.sites += [Site.of(role, effect, scope) for effect in (*effects, rest[1]) if effect]

    def _condition(self, tokens: Sequence[Token], scope: Scope) -> None:
        """Java reasons from `while (true)` that what follows is never reached, so that one stays as it is."""
        if tokens and [token.text for token in tokens] != ["true"]:
            self.sites.append(Site.of(Role.CONDITION, tokens, scope))

    def _declaration(self, tokens: Sequence[Token], scope: Scope, *, is_local: bool) -> bool:
        """Whether it is one. Its names join the scope."""
        shapes = [{Kind.WORD: "w", Kind.NUMBER: "n"}.get(token.kind, token.text) for token in tokens]
        found = _DECLARATION.match("".join(shapes))
        if not found or tokens[0].text in _NO_TYPES:
            return False
        count = next(at for at in range(len(shapes)) if len("".join(shapes[:at])) >= found.end(1))
        while tokens[count - 1].text in ("*", "&"):
            count -= 1
        words = [token.text for token in tokens[:count]]
        declared = next((_TYPES[word] for word in reversed(words) if word in _TYPES), None)
        for token in tokens[:count]:
            for wider in self._dialect.wider_types.get(token.text, ()):
                self._fixed(token, wider, Rank.POSSIBLE)
        is_container = "[" in words or "<" in words
        can_switch = is_local and not _CONSTANT.intersection(words)
        for declarator in split(tokens[count:], ","):
            name = next((token for token in declarator if token.kind is Kind.WORD), None)
            if name:
                is_array = is_container or declarator[0].text == "*" or text_at(declarator, 1) == "["
                variable = Variable(declared, is_array) if declared else None
                self._declarator(declarator, scope, can_switch and variable is not None and variable.is_number)
                scope.pop(name.text, None)
                scope |= {name.text: variable} if variable else {}
        return True

    def _declarator(self, tokens: Sequence[Token], scope: Scope, can_switch: bool) -> None:
        if can_switch and text_at(tokens, 1) == "=" and text_at(tokens, 2) not in ("{", ""):
            self.sites.append(Site.of(Role.VALUE, tokens[2:], scope))
        elif can_switch and len(tokens) == 1:
            gap = tokens[0].end
            values = [Rewrite(gap, gap, f" = {value}", Rank.COMMON) for value in (0, 1)]
            self.sites.append(Site.for_rewrites(*values, role=Role.NO_VALUE))
        else:
            name = next(at for at, token in enumerate(tokens) if token.kind is Kind.WORD)
            self.sites += [Site.of(Role.FIXED, part, scope) for part in split(tokens[name + 1 :], "=") if part]

    def _missing_first_values(self, loop: Sequence[Token], scope: Scope) -> None:
        changed = dict.fromkeys(name.text for name, change in pairwise(loop) if change.text in _CHANGES)
        names = [name for name in changed if name in scope and scope[name].is_number]
        gap = loop[0].start
        if values := [Rewrite(gap, gap, f"{name} = {value}; ", Rank.POSSIBLE) for name in names for value in (0, 1)]:
            self.sites.append(Site.for_rewrites(*values, role=Role.STATEMENT))

    def _exchange(self, first: Site, second: Site) -> None:
        text = self._text
        if first.variables.keys() & {token.text for token in first.tokens} & {token.text for token in second.tokens}:
            exchanged = text[second.start : second.end] + text[first.end : second.start] + text[first.start : first.end]
            self.sites.append(Site.for_rewrites(Rewrite(first.start, second.end, exchanged, Rank.POSSIBLE)))

    def _fixed(self, token: Token, text: str, rank: Rank) -> None:
        self.sites.append(Site.for_rewrites(Rewrite(token.start, token.end, text, rank)))
