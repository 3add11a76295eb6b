"""The small changes of a site's code that make sense in any language."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product

from labjudge.languages.editing.sites import Editor, Rank, Rewrite, Role, Site, Type, Variable
from labjudge.languages.editing.tokens import CLOSING, OPENING, Kind, Token, closing, find, split, text_at

# Of the variables that could stand for another, those that were declared last.
MAX_SUBSTITUTES = 6
_LARGE = "1000000000"
_LENGTHS = ("len", "strlen", "length", "size", "high", "count")
ASSIGNMENTS = ("=", ":=", "+=", "-=", "*=", "/=", "%=", "//=")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=", "<>")
_EQUALITIES = ("==", "=", "!=", "<>")
_MULTIPLICATIONS = ("*", "/", "%", "//", "**", "div", "mod")
_BOUND_FOLLOWS = (*_COMPARISONS, "to", "downto", "[")
_READING = {"scanf", "cin", "read", "readln", "val"}


def rewrites_of(text: str, site: Site, editor: Editor) -> Iterator[Rewrite]:
    yield from site.rewrites
    yield from editor.own_rewrites(text, site)
    for at, token in enumerate(site.tokens):
        for other, rank in editor.replacements.get(token.text, ()):
            if _is_used_as_operator(site, at, other):
                yield Rewrite(token.start, token.end, other, rank)
        if token.kind is Kind.NUMBER:
            yield from _of_number(site, at)
        elif token.kind is Kind.WORD and text_at(site.tokens, at - 1) not in (".", "->"):
            yield from _of_name(site, at)
            yield from _off_by_one(text, site, at)
    yield from _exchanged_variables(text, site)
    yield from _bracketed_sums(text, site.tokens)
    if site.role is Role.CONDITION:
        yield from _of_condition(site, editor)


def _is_used_as_operator(site: Site, at: int, other: str) -> bool:
    """Spares the compiler what it would surely refuse, and the student what could only pass by luck."""
    token, before = site.tokens[at], site.tokens[at - 1]
    if token.kind is Kind.SYMBOL and token.text in ("+", "-", "*"):
        is_unary = at == 0 or (before.kind is Kind.SYMBOL and before.text not in (*CLOSING, "++", "--"))
        if is_unary or before.text in ("return", "sizeof"):
            return token.text == "-" and other == "+"
    if token.text in _EQUALITIES and other not in _EQUALITIES and _is_beside_a_sign(site.tokens, at):
        return False
    if token.text == "+" and any(each.kind is Kind.STRING for each in site.tokens[at - 1 : at + 2]):
        return False
    if other in ("%", "div", "mod"):
        has_reals = any(site.variables.get(each.text, Variable(Type.WHOLE)).type is Type.REAL for each in site.tokens)
        return not has_reals and not any(each.kind is Kind.NUMBER and "." in each.text for each in site.tokens)
    return not (site.role is Role.CONDITION and other in ASSIGNMENTS[1:])


def _is_beside_a_sign(tokens: Sequence[Token], at: int) -> bool:
    """Such as `'+'` or `'\\n'`. Unlike letters and digits, these are in no order that a program could mean."""
    return any(each.kind is Kind.STRING and not each.text[1:-1].isalnum() for each in tokens[at - 1 : at + 2])


def _of_number(site: Site, at: int) -> Iterator[Rewrite]:
    tokens, number = site.tokens, site.tokens[at]
    whole = number.text.removesuffix(".0")
    if not (whole.isascii() and whole.isdigit()) or len(whole) > len(_LARGE):
        return
    value, before, after = int(whole), text_at(tokens, at - 1), text_at(tokens, at + 1)
    if before in ("+", "-") and at > 1 and after not in _MULTIPLICATIONS and _ends_an_operand(tokens[at - 2]):
        yield Rewrite(tokens[at - 2].end, number.end, "", Rank.COMMON)
    others = [(str(value + 1), Rank.COMMON), (str(value - 1) if value else "(-1)", Rank.COMMON)]
    others += [(str(other), Rank.POSSIBLE) for other in (0, 1, 2, 10, value * 10, value // 10)]
    if before in ("", "=", ":=") and after in ("", ";", ","):  # a first value, as of a maximum
        arrays = [name for name, variable in site.variables.items() if variable.is_array and _is_numeric(variable)]
        others += [(f"{name}[{first}]", Rank.LIKELY) for name in arrays[-2:] for first in (0, 1)]
        others += [(_LARGE, Rank.LIKELY), (f"-{_LARGE}", Rank.LIKELY)]
    numbers = [name for name, variable in site.variables.items() if not variable.is_array and _is_numeric(variable)]
    others += [(name, Rank.POSSIBLE if value < 2 else Rank.RARE) for name in numbers[-MAX_SUBSTITUTES:]]
    yield from (Rewrite(number.start, number.end, other, rank) for other, rank in others)


def _is_numeric(variable: Variable) -> bool:
    return variable.type not in (Type.TEXT, Type.CHARACTER)


def _ends_an_operand(token: Token) -> bool:
    return token.text != "return" and (token.kind is not Kind.SYMBOL or token.text in CLOSING)


def _of_name(site: Site, at: int) -> Iterator[Rewrite]:
    name = site.tokens[at]
    variable = site.variables.get(name.text)
    if variable is None:
        return
    alike = [other for other, its in site.variables.items() if its == variable and other != name.text]
    rank = Rank.LIKELY if variable.type is Type.CONSTANT else Rank.POSSIBLE
    for other in alike[-MAX_SUBSTITUTES:]:
        yield Rewrite(name.start, name.end, other, rank)
    if not variable.is_array and _is_numeric(variable) and _is_only_read(site, at, at + 1):
        yield from (Rewrite(name.start, name.end, number, Rank.RARE) for number in ("0", "1"))
        if text_at(site.tokens, at - 1) in _BOUND_FOLLOWS:  # counted from the wrong end
            for other, less in product(alike[-MAX_SUBSTITUTES:], ("", " - 1")):
                yield Rewrite(name.start, name.start, f"{other}{less} - ", Rank.RARE)


def _off_by_one(text: str, site: Site, at: int) -> Iterator[Rewrite]:
    """Of a number's name, an element or a length."""
    tokens, end, last_name = site.tokens, at + 1, site.tokens[at].text
    while text_at(tokens, end) in ("(", "[", "."):
        last_name = text_at(tokens, end + 1) if tokens[end].text == "." else last_name
        end = min(len(tokens), end + 2 if tokens[end].text == "." else closing(tokens, end) + 1)
    variable = site.variables.get(last_name)
    is_number = variable and _is_numeric(variable) and variable.is_array == (tokens[end - 1].text == "]")
    if not (is_number or last_name in _LENGTHS) or not _is_only_read(site, at, end):
        return
    before, after = text_at(tokens, at - 1), text_at(tokens, end)
    if before in ("%", "mod") and end == at + 1:  # `n % (i + 1)` would only make up for the bounds of a loop elsewhere
        return
    is_bound = before in _BOUND_FOLLOWS or (site.role is Role.VALUE and after == ")")
    start, stop = tokens[at].start, tokens[end - 1].end
    for change in ("+", "-"):
        changed = f"{text[start:stop]} {change} 1"
        binds_tighter = before in (*_MULTIPLICATIONS, "-", "!") or after in _MULTIPLICATIONS
        yield Rewrite(
            start, stop, f"({changed})" if binds_tighter else changed, Rank.LIKELY if is_bound else Rank.POSSIBLE
        )


def _is_only_read(site: Site, at: int, end: int) -> bool:
    before, after = text_at(site.tokens, at - 1), text_at(site.tokens, end)
    is_changed = before in ("&", "++", "--") or after in ("++", "--", *ASSIGNMENTS)
    is_changed |= text_at(site.tokens, at - 2) in ("inc", "dec")
    return not is_changed and not _reads_input(site)


def _reads_input(site: Site) -> bool:
    return not _READING.isdisjoint(token.text for token in site.tokens)


def _exchanged_variables(text: str, site: Site) -> Iterator[Rewrite]:
    """Where they are read comes last: the names there usually follow the statement, and the mistake is in their use."""
    names = [token for token in site.tokens if token.text in site.variables]
    is_likely = len(names) == 2 and not _reads_input(site)
    for first, second in combinations(names[:MAX_SUBSTITUTES], 2):
        if first.text != second.text and site.variables[first.text] == site.variables[second.text]:
            exchanged = second.text + text[first.end : second.start] + first.text
            yield Rewrite(first.start, second.end, exchanged, Rank.LIKELY if is_likely else Rank.POSSIBLE)


def _bracketed_sums(text: str, tokens: Sequence[Token]) -> Iterator[Rewrite]:
    """`a + b / 2` for `(a + b) / 2`."""
    for at in range(1, len(tokens)):
        if tokens[at - 1].text in (*ASSIGNMENTS, *OPENING, ",", "return"):
            end = find(tokens, at, *_MULTIPLICATIONS, *_COMPARISONS, ",")
            if text_at(tokens, end) in _MULTIPLICATIONS and at < find(tokens, at, "+", "-") < end:
                start, stop = tokens[at].start, tokens[end - 1].end
                yield Rewrite(start, stop, f"({text[start:stop]})", Rank.LIKELY)


def _of_condition(site: Site, editor: Editor) -> Iterator[Rewrite]:
    yield Rewrite(site.start, site.end, editor.true, Rank.POSSIBLE)
    yield Rewrite(site.start, site.end, editor.false, Rank.POSSIBLE)
    parts = split(site.tokens, *editor.logical)
    if len(parts) > 1 and all(parts):
        yield Rewrite(site.start, parts[1][0].start, "", Rank.POSSIBLE)
        for earlier, part in pairwise(parts):
            yield Rewrite(earlier[-1].end, part[-1].end, "", Rank.POSSIBLE)
