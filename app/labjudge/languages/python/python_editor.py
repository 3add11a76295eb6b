"""Small edits of Python, read with this interpreter's own parser. Syntax that is too new for it gets none."""

import ast
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from labjudge.languages import lexing
from labjudge.languages.editing.replacements import confused, merged, operators
from labjudge.languages.editing.sites import Editor, Rank, Rewrite, Role, Site, Switch, Type, Variable
from labjudge.languages.editing.tokens import Kind, closing, text_at, tokens_of
from labjudge.languages.python.python_sources import syntax_tree
from labjudge.languages.workspace import SUPPORT

_PLACEHOLDER = r"\{[^{}]*\}|%\d*(?:\.\d+)?[dfs]"
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)
_SEQUENCES = r"\[|(?:list|sorted|tuple|input)\((?!.*\)\))|list\(|.*\.split\(\)$"
# Each other indentation is tried on the parser. This many characters last for a function of some 300 lines.
_MAX_REPARSED = 4_000_000

Scope = dict[str, Variable]


def _sites(text: str) -> list[Site]:
    module = syntax_tree(text)
    return list(_Reader(text, module).block(module.body, {})) if module else []


class _Reader:
    def __init__(self, text: str, module: ast.Module) -> None:
        self._text, self._lines = text, text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._tokens = tokens_of(text, lexing.PYTHON, more_symbols=r"\*\*(?!=)")
        self._outermost = [self._span(statement) for statement in module.body]
        self._reparsed = 0

    def block(self, statements: Sequence[ast.stmt], scope: Scope) -> Iterator[Site]:
        for statement in statements:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                parameters = statement.args.args if isinstance(statement, ast.FunctionDef) else []
                outer = {name: variable._replace(type=Type.CONSTANT) for name, variable in scope.items()}
                yield from self.block(statement.body, outer | {name.arg: Variable(Type.UNKNOWN) for name in parameters})
            elif isinstance(statement, _SIMPLE):
                yield from self._simple(statement, scope)
            elif isinstance(statement, ast.AnnAssign) and statement.value:
                yield self._site(Role.VALUE, statement.value, scope)
                self._learn(statement.target, scope)
            else:
                yield from self._compound(statement, scope)

    def _simple(self, statement: ast.stmt, scope: Scope) -> Iterator[Site]:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            return
        start, end = self._span(statement)
        shares_its_line = self._text[:start].rstrip().endswith(";") or self._text[end:].lstrip(" ").startswith(";")
        role = Role.FIXED if shares_its_line else Role.STATEMENT
        yield self._site(role, statement, scope, Rewrite(start, end, "pass", Rank.LIKELY))
        yield from self._reindented(start)
        if isinstance(statement, ast.Assign):
            is_sequence = re.match(_SEQUENCES, self._text[slice(*self._span(statement.value))]) is not None
            for target in statement.targets:
                self._learn(target, scope, is_array=is_sequence and isinstance(target, ast.Name))

    def _compound(self, statement: ast.stmt, scope: Scope) -> Iterator[Site]:
        if isinstance(statement, ast.For | ast.While):
            yield from self._missing_first_values(statement)
        if isinstance(statement, ast.If | ast.While):
            yield self._site(Role.CONDITION, statement.test, scope)
        elif isinstance(statement, ast.For):
            yield self._site(Role.VALUE, statement.iter, scope)
            self._learn(statement.target, scope)
        for part in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
            for name in ("body", "orelse", "finalbody"):
                yield from self.block(getattr(part, name, ()), scope)

    def _missing_first_values(self, loop: ast.stmt) -> Iterator[Site]:
        changed = [node.target for node in ast.walk(loop) if isinstance(node, ast.AugAssign)]
        names = dict.fromkeys(target.id for target in changed if isinstance(target, ast.Name))
        gap = self._span(loop)[0]
        ending = "\n" + _indentation(self._text, gap)
        if values := [
            Rewrite(gap, gap, f"{name} = {value}{ending}", Rank.LIKELY) for name in names for value in (0, 1)
        ]:
            yield Site.for_rewrites(*values, role=Role.STATEMENT)

    def _reindented(self, start: int) -> Iterator[Site]:
        """A statement at the end of a block may belong after it, and one after a block may belong in it."""
        own = _indentation(self._text, start)
        line_start = start - len(own)
        if self._text[line_start:start] != own or self._text[line_start - 1 : line_start] != "\n":
            return
        first, last = self._surroundings(start)
        if self._reparsed > _MAX_REPARSED or first >= line_start:
            return
        before, after = self._text[first:line_start], self._text[start:last]
        self._reparsed += 2 * (last - first)
        earlier = dict.fromkeys(re.findall(r"(?m)^[ \t]*(?=[^\s#])", before)[::-1])
        for other in [indentation for indentation in earlier if indentation != own][:2]:
            if syntax_tree(before + other + after):
                yield Site.for_rewrites(Rewrite(line_start, start, other, Rank.LIKELY))

    def _surroundings(self, start: int) -> tuple[int, int]:
        """All that decides how a statement may be indented: the outermost one that holds it, and the one before."""
        at = bisect_right(self._outermost, start, key=lambda span: span[0]) - 1
        return self._outermost[max(at - 1, 0)][0], self._outermost[at][1]

    def _learn(self, target: ast.expr, scope: Scope, *, is_array: bool = False) -> None:
        scope |= dict.fromkeys(_assigned(target), Variable(Type.UNKNOWN, is_array))

    def _site(self, role: Role, node: ast.stmt | ast.expr, scope: Scope, *rewrites: Rewrite) -> Site:
        start, end = self._span(node)
        first, last = (bisect_left(self._tokens, at, key=lambda token: token.start) for at in (start, end))
        return Site(role, start, end, self._tokens[first:last], dict(scope), rewrites)

    def _span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno or 1, node.end_col_offset or 0)

    def _offset(self, line: int, byte: int) -> int:
        return self._line_starts[line - 1] + len(self._lines[line - 1].encode()[:byte].decode())


def _indentation(text: str, at: int) -> str:
    before = text[text.rfind("\n", 0, at) + 1 : at]
    return before[: len(before) - len(before.lstrip())]


def _own_rewrites(text: str, site: Site) -> Iterator[Rewrite]:
    for at, token in enumerate(site.tokens):
        if text_at(site.tokens, at + 1) == "(":
            end = site.tokens[closing(site.tokens, at + 1)].end
            if token.text == "input":
                yield Rewrite(token.start, end, f"int({text[token.start : end]})", Rank.LIKELY)
            elif token.text == "print":
                for option in ('end=""', 'end=" "', 'sep=""'):
                    yield Rewrite(end - 1, end - 1, f", {option}", Rank.LIKELY)
                yield Rewrite(token.end + 1, token.end + 1, "*", Rank.POSSIBLE)
        elif token.kind is Kind.STRING and text[token.start - 1 : token.start] in ("f", "F"):
            yield from _rewrites_in_fields(token.text, token.start)


def _rewrites_in_fields(literal: str, start: int) -> Iterator[Rewrite]:
    """An f-string is one token, but its fields are code."""
    for field in re.finditer(r"\{([^{}:]+)", literal):
        for token in tokens_of(field[1], lexing.PYTHON):
            at = start + field.start(1)
            for other, rank in _REPLACEMENTS.get(token.text, ()):
                yield Rewrite(at + token.start, at + token.end, other, rank)
        for change in (" + 1", " - 1"):
            yield Rewrite(start + field.end(), start + field.end(), change, Rank.POSSIBLE)


def _assigned(tree: ast.AST) -> list[str]:
    return [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _well_formed(site: Site, variant: str) -> bool:
    """Python names only the first error in a file, so each variant is checked by itself.

    One that assigned to a name from outside its function would make that name local, for every other variant too.
    """
    if site.role is Role.FIXED and not site.tokens:
        return True
    tree = syntax_tree(variant.strip() if site.role in (Role.STATEMENT, Role.FIXED) else f"({variant})")
    outer = {name for name, variable in site.variables.items() if variable.type is Type.CONSTANT}
    return tree is not None and (outer - {text_at(site.tokens, 0)}).isdisjoint(_assigned(tree))


def _switch(text: str, site: Site, number: int, variants: Sequence[str]) -> Switch:
    original = text[site.start : site.end]
    if site.role is not Role.STATEMENT:
        branches = [f"({variant}) if labjudge_variant == {at} else" for at, variant in enumerate(variants, 1)]
        return Switch(f"(({original}) if labjudge_step({number}) == 0 else", branches, "None)")
    indentation = _indentation(text, site.start)
    follows_a_colon = not text[: site.start].endswith("\n" + indentation) and site.start > len(indentation)
    indentation += " " * follows_a_colon
    opening = f"\n{indentation}" * follows_a_colon + f"if labjudge_step({number}) == 0: {original or 'pass'}"
    branches = [f"{indentation}elif labjudge_variant == {at}: {text.strip()}" for at, text in enumerate(variants, 1)]
    return Switch(opening, branches, indentation)


def _with_support(text: str) -> str:
    future = [*re.finditer(r"(?m)^from __future__ .*\n", text)]
    at = future[-1].end() if future else 0
    return text[:at] + (SUPPORT / "python_switch.py").read_text(encoding="utf-8") + text[at:]


_REPLACEMENTS = merged(
    operators(equal="==", unequal="!=", arithmetic="* / // %", assignment="="),
    confused(Rank.COMMON, "and or", "True False", "/ //", "int float", "lower upper", "any all"),
    confused(Rank.LIKELY, "* **", "int round", "/= //=", "append extend"),
    {"not": [("", Rank.LIKELY)], "^": [("**", Rank.COMMON)], "is": [("==", Rank.COMMON)]},
)

PYTHON_EDITOR = Editor(
    sites=_sites,
    switch=_switch,
    with_support=_with_support,
    error_line=r'File "(?P<file>.+?)", line (?P<line>\d+)',
    replacements=_REPLACEMENTS,
    own_rewrites=_own_rewrites,
    true="True",
    false="False",
    logical=("and", "or"),
    sequence="{}; {}",
    placeholder=_PLACEHOLDER,
    is_character=lambda site, literal: False,
    well_formed=_well_formed,
    build_cost=50,
    run_cost=10,
    steps_per_cost=2000,
)
