"""Small edits of Pascal."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from labjudge.languages import lexing
from labjudge.languages.editing.replacements import confused, merged, operators
from labjudge.languages.editing.sites import Editor, Rank, Rewrite, Role, Site, Switch, Type, Variable
from labjudge.languages.editing.tokens import Kind, Token, find, split, text_at, tokens_of
from labjudge.languages.pascal.pascal_sources import with_declarations
from labjudge.languages.workspace import SUPPORT

_TYPES = {
    **dict.fromkeys(("integer", "longint", "int64", "word", "byte", "cardinal", "qword", "shortint"), Type.WHOLE),
    **dict.fromkeys(("real", "double", "single", "extended"), Type.REAL),
    **dict.fromkeys(("string", "ansistring"), Type.TEXT),
    "char": Type.CHARACTER,
}
_WIDER = {"byte": "longint", "word": "longint", "integer": "int64", "longint": "int64", "string": "ansistring"}
_STATEMENT_ENDS = (";", "end", "else", "until", "except", "finally")


def _sites(text: str) -> list[Site]:
    tokens = tokens_of(text, lexing.PASCAL)
    parser = _Parser(
        [token._replace(text=token.text.lower()) if token.kind is Kind.WORD else token for token in tokens]
    )
    parser.declarations()
    return parser.sites


class _Parser:
    """Each method for a statement takes the index of its first token, and returns the index after its last."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._scopes: list[dict[str, Variable]] = [{}]
        self.sites: list[Site] = []

    def declarations(self) -> None:
        tokens, at, section = self._tokens, 0, ""
        while at < len(tokens):
            word = tokens[at].text
            if word == "begin":
                at = self._statement(at)
                self._scopes = self._scopes[:-1] or [{}]
                continue
            if word in ("procedure", "function", "constructor", "destructor"):
                self._scopes.append(dict(self._scopes[-1]))
            if word in ("var", "const", "type", "procedure", "function"):
                section = word
            elif word == ":" and section != "type":
                self._variables(at)
            elif word == "=" and section == "const" and (value := tokens[at + 1 : find(tokens, at, ";")]):
                self.sites.append(Site.of(Role.FIXED, value, {}))
            at += 1

    def _variables(self, colon: int) -> None:
        tokens = self._tokens
        declared = tokens[colon + 1 : find(tokens, colon, ";", "=")]
        known = next((token for token in reversed(declared) if token.text in _TYPES), None)
        if known and known.text in _WIDER:
            self.sites.append(Site.for_rewrites(Rewrite(known.start, known.end, _WIDER[known.text], Rank.POSSIBLE)))
        at = colon
        while known and text_at(tokens, at) in (":", ",") and tokens[at - 1].kind is Kind.WORD:
            self._scopes[-1][tokens[at - 1].text] = Variable(_TYPES[known.text], declared[0].text == "array")
            at -= 2

    def _statements(self, at: int, *ends: str) -> int:
        """Returns the index of the word that ends them."""
        while text_at(self._tokens, at) not in (*ends, ""):
            after = max(self._statement(at), at + 1)
            if self._tokens[at].text in ("for", "while", "repeat"):
                self._missing_first_values(self._tokens[at:after])
            at = after
        return at

    def _statement(self, at: int) -> int:
        tokens = self._tokens
        match text_at(tokens, at):
            case "begin" | "try":
                return self._statements(at + 1, "end") + 1
            case "repeat":
                until = self._statements(at + 1, "until")
                return self._add(Role.CONDITION, until + 1, find(tokens, until + 1, *_STATEMENT_ENDS))
            case "if":
                after = self._body(self._add(Role.CONDITION, at + 1, find(tokens, at, "then")))
                return self._statement(after + 1) if text_at(tokens, after) == "else" else after
            case "while":
                return self._body(self._add(Role.CONDITION, at + 1, find(tokens, at, "do")))
            case "for":
                return self._body(self._add(Role.FIXED, at + 3, find(tokens, at, "do")))
            case "with" | "on":
                return self._body(find(tokens, at, "do"))
            case "case":
                return self._cases(find(tokens, at, "of") + 1)
        if text_at(tokens, at + 1) == ":":
            return self._statement(at + 2)
        return self._add(Role.STATEMENT, at, find(tokens, at, *_STATEMENT_ENDS))

    def _body(self, keyword: int) -> int:
        """After `then` or `do`."""
        if text_at(self._tokens, keyword + 1) == ";":
            stray = self._tokens[keyword + 1]
            self.sites.append(Site.for_rewrites(Rewrite(stray.start, stray.end, "", Rank.COMMON)))
        return self._statement(keyword + 1)

    def _cases(self, at: int) -> int:
        while text_at(self._tokens, at) not in ("end", "else", "otherwise", ""):
            at = at + 1 if self._tokens[at].text == ";" else self._statement(find(self._tokens, at, ":") + 1)
        return self._statements(at + (text_at(self._tokens, at) != "end"), "end") + 1

    def _add(self, role: Role, at: int, end: int) -> int:
        if tokens := self._tokens[at:end]:
            removals = [Rewrite(tokens[0].start, tokens[-1].end, "", Rank.LIKELY)] if role is Role.STATEMENT else []
            self.sites.append(Site.of(role, tokens, self._scopes[-1], removals))
        return end

    def _missing_first_values(self, loop: Sequence[Token]) -> None:
        assigned = [name.text for name, change in pairwise(loop[2:]) if change.text in (":=", "+=")]
        counted = [name.text for call, name in zip(loop, loop[2:], strict=False) if call.text in ("inc", "dec")]
        scope, gap = self._scopes[-1], loop[0].start
        names = [name for name in dict.fromkeys(assigned + counted) if name in scope and scope[name].is_number]
        if values := [Rewrite(gap, gap, f"{name} := {value}; ", Rank.LIKELY) for name in names for value in (0, 1)]:
            self.sites.append(Site.for_rewrites(*values, role=Role.STATEMENT))


def _writes(site: Site) -> bool:
    return text_at(site.tokens, 0) in ("write", "writeln")


def _own_rewrites(text: str, site: Site) -> Iterator[Rewrite]:
    if _writes(site) and len(site.tokens) > 3:
        for argument in filter(None, split(site.tokens[2:-1], ",")):
            value, *format_ = split(argument, ":")
            is_real = any(site.variables.get(token.text) == Variable(Type.REAL) or token.text == "/" for token in value)
            for decimals in range(7) if value and is_real and not format_ else ():
                yield Rewrite(value[-1].end, value[-1].end, f":0:{decimals}", Rank.LIKELY)
            if value and format_:
                yield Rewrite(value[-1].end, argument[-1].end, "", Rank.LIKELY)
        yield Rewrite(site.end - 1, site.end - 1, ", ' '", Rank.LIKELY)


def _switch(text: str, site: Site, number: int, variants: Sequence[str]) -> Switch:
    original = text[site.start : site.end]
    if site.role is Role.CONDITION:
        chosen = f"or (labjudge_site = {number}) and (labjudge_variant ="
        branches = [f"{chosen} {at}) and ({variant})" for at, variant in enumerate(variants, 1)]
        return Switch(f"((labjudge_step({number}) = 0) and ({original})", branches, ")")
    branches = [f"{at}: begin {variant} end;" for at, variant in enumerate(variants, 1)]
    return Switch(f"case labjudge_step({number}) of 0: begin {original} end;", branches, "end" if original else "end; ")


def _with_support(text: str) -> str:
    return with_declarations(text, "\n" + (SUPPORT / "switch.pas").read_text(encoding="utf-8"))


PASCAL_EDITOR = Editor(
    sites=_sites,
    switch=_switch,
    with_support=_with_support,
    error_line=r"(?m)^(?P<file>.+?)\((?P<line>\d+),\d+\) (?:Error|Fatal: Syntax)",
    replacements=merged(
        operators(equal="=", unequal="<>", arithmetic="* div mod", assignment=":="),
        confused(Rank.COMMON, "and or", "true false", "inc dec", "write writeln", "read readln", "to downto"),
        confused(Rank.LIKELY, "div /", "round trunc", "sqr sqrt", "succ pred"),
        {"not": [("", Rank.LIKELY)]},
    ),
    own_rewrites=_own_rewrites,
    true="true",
    false="false",
    logical=("and", "or"),
    sequence="begin {}; {} end",
    has_escapes=False,
    is_character=lambda site, literal: len(literal.text) == len("'a'") and not _writes(site),
    build_cost=80,
    run_cost=2,
)
