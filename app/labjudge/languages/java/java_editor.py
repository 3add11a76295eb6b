"""Small edits of Java."""

from collections.abc import Iterator, Sequence

from labjudge.languages import lexing
from labjudge.languages.editing import braces
from labjudge.languages.editing.replacements import confused, merged
from labjudge.languages.editing.sites import Editor, Rank, Rewrite, Role, Site, Switch, Type, Variable
from labjudge.languages.editing.tokens import Kind, tokens_of
from labjudge.languages.workspace import SUPPORT

_DIALECT = braces.Dialect(has_comma_operator=False, wider_types={"int": ("long", "double"), "float": ("double",)})


def _sites(text: str) -> list[Site]:
    return braces.sites_in(text, tokens_of(text, lexing.JAVA), _DIALECT, {})


def _own_rewrites(text: str, site: Site) -> Iterator[Rewrite]:
    yield from braces.mistaken_assignments(site)
    for left, operator, right in zip(site.tokens, site.tokens[1:], site.tokens[2:], strict=False):
        is_text = site.variables.get(left.text) == Variable(Type.TEXT)
        if is_text and operator.text in ("==", "!=") and right.kind is not Kind.SYMBOL:
            negation = "!" if operator.text == "!=" else ""
            yield Rewrite(left.start, right.end, f"{negation}{left.text}.equals({right.text})", Rank.COMMON)


def _switch(text: str, site: Site, number: int, variants: Sequence[str]) -> Switch:
    original = text[site.start : site.end]
    if site.role is Role.STATEMENT:
        return braces.statement_switch(number, original, variants)
    if site.role is Role.NO_VALUE:
        return braces.first_value_switch(number, variants)
    return braces.expression_switch(number, original, variants)


def _with_support(text: str) -> str:
    text = text.replace("labjudge_step(", "labjudge_Switch.step(").replace(
        "labjudge_variant", "labjudge_Switch.variant"
    )
    return f"{text}\n{(SUPPORT / 'switch.java').read_text(encoding='utf-8')}"


JAVA_EDITOR = Editor(
    sites=_sites,
    switch=_switch,
    with_support=_with_support,
    error_line=r"(?m)^(?P<file>.+?):(?P<line>\d+): error",
    replacements=merged(
        braces.REPLACEMENTS,
        confused(Rank.COMMON, "print println", "MIN_VALUE MAX_VALUE"),
        confused(Rank.LIKELY, "next nextLine", "toLowerCase toUpperCase"),
    ),
    own_rewrites=_own_rewrites,
    true="true",
    false="false",
    logical=("&&", "||"),
    sequence=braces.SEQUENCE,
    placeholder=braces.PLACEHOLDER,
    build_cost=500,
    run_cost=50,
)
