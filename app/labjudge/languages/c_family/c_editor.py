"""Small edits of C and C++."""

import re
from collections.abc import Iterator, Sequence

from labjudge.languages import lexing
from labjudge.languages.editing import braces
from labjudge.languages.editing.replacements import confused, merged
from labjudge.languages.editing.sites import Editor, Rank, Rewrite, Role, Site, Switch, Type, Variable
from labjudge.languages.editing.tokens import Kind, Token, text_at, tokens_of
from labjudge.languages.workspace import SUPPORT

_DIRECTIVE = r"(?m)^[ \t]*+#(?:\\\n|.)*"
_DIALECT = braces.Dialect(
    has_comma_operator=True, wider_types={"int": ("long long", "double"), "float": ("double",), "char": ("int",)}
)
_OTHER_CONVERSIONS = {"%d": ("%lld", "%c", "%f"), "%f": ("%lf", "%d", "%g"), "%lf": ("%f",), "%c": (" %c", "%d")}


def _sites(text: str) -> list[Site]:
    code = lexing.code_only(text, lexing.C_LIKE)
    directives = [found.span() for found in re.finditer(_DIRECTIVE, code)]
    constants, sites = {}, []
    for start, end in directives:
        words = _tokens_between(text, start, end)
        if text_at(words, 1) == "define" and len(words) > 3 and words[3].start > words[2].end:
            sites.append(Site.of(Role.FIXED, words[3:], {}))
            if words[-1].kind is Kind.NUMBER:
                constants[words[2].text] = Variable(Type.CONSTANT)
    plain = lexing.apply_edits(text, [(start, end, lexing.blank(text[start:end])) for start, end in directives])
    return braces.sites_in(text, tokens_of(plain, lexing.C_LIKE), _DIALECT, constants) + sites


def _tokens_between(text: str, start: int, end: int) -> list[Token]:
    tokens = tokens_of(text[start:end], lexing.C_LIKE)
    return [token._replace(start=start + token.start, end=start + token.end) for token in tokens]


def _own_rewrites(text: str, site: Site) -> Iterator[Rewrite]:
    yield from braces.mistaken_assignments(site)
    words = [token.text for token in site.tokens]
    for at, token in enumerate(site.tokens):
        variable = site.variables.get(token.text)
        if token.text == r"'\n'" and site.role is Role.CONDITION:
            yield Rewrite(token.start, token.end, "EOF", Rank.LIKELY)
        elif token.kind is Kind.STRING:
            for found in re.finditer(braces.PLACEHOLDER, token.text):
                for other in _OTHER_CONVERSIONS.get(found[0], ()):
                    yield Rewrite(token.start + found.start(), token.start + found.end(), other, Rank.POSSIBLE)
        elif variable and variable.is_number and "scanf" in words and words[at - 1] == ",":
            yield Rewrite(token.start, token.start, "&", Rank.COMMON)
    if "cout" in words and words[-1] == ";":
        for ending in (r'"\n"', '" "'):
            yield Rewrite(site.end - 1, site.end - 1, f" << {ending}", Rank.LIKELY)
        for at in (at for at, word in enumerate(words[:-2]) if word == "<<" and words[at + 2] in ("<<", ";")):
            yield Rewrite(site.tokens[at].start, site.tokens[at + 1].end, "", Rank.LIKELY)


def _switch(text: str, site: Site, number: int, variants: Sequence[str]) -> Switch:
    original = text[site.start : site.end]
    if site.role is Role.STATEMENT:
        return braces.statement_switch(number, original, variants)
    if site.role is Role.NO_VALUE:
        return braces.first_value_switch(number, variants)
    cast = {Role.CONDITION: "!!", Role.EFFECT: "(void)"}.get(site.role, "")
    return braces.expression_switch(number, original, variants, cast)


def _with_support(text: str) -> str:
    """It follows the first `#include` lines, as a precompiled header must come before any code."""
    head = re.match(
        r"(?:\s++|#[ \t]*+(?:include|ifndef|define|pragma)(?:\\\n|.)*)*", lexing.code_only(text, lexing.C_LIKE)
    )
    at = head.end() if head else 0
    return f"{text[:at]}\n{(SUPPORT / 'switch.h').read_text(encoding='utf-8')}{text[at:]}"


def _editor(build_cost: int) -> Editor:
    return Editor(
        sites=_sites,
        switch=_switch,
        with_support=_with_support,
        error_line=r"(?m)^(?P<file>.+?):(?P<line>\d+):\d+: error",
        replacements=merged(braces.REPLACEMENTS, confused(Rank.LIKELY, "and or", "abs fabs", "tolower toupper")),
        own_rewrites=_own_rewrites,
        true="1",
        false="0",
        logical=("&&", "||", "and", "or"),
        sequence=braces.SEQUENCE,
        placeholder=braces.PLACEHOLDER,
        build_cost=build_cost,
        run_cost=2,
    )


C_EDITOR = _editor(build_cost=80)
CPP_EDITOR = _editor(build_cost=500)
