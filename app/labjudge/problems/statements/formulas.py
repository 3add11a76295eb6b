"""TeX formulas as plain Unicode text: `1 \\le n \\le 10^9` reads `1 ≤ n ≤ 10⁹`. For the API and terminals."""

import logging
import re
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from labjudge.domain.bounded import TooCostly, bounded

Node = Any
"""pylatexenc has no type hints."""

# What pylatexenc would drop, which changes a formula's meaning.
_SYMBOLS = {
    "ne": "≠", "lt": "<", "gt": ">", "leqslant": "≤", "geqslant": "≥", "land": "∧", "lor": "∨", "iff": "⇔",
    "implies": "⇒", "colon": ":", "bmod": " mod ", "mod": " mod ", "dotsc": "…", "dotsb": "…", "\\": "; ", "_": "_",
    "|": "‖", "!": "", "-": "", "/": "", "@": "", "TeX": "TeX", "LaTeX": "LaTeX", "textless": "<", "textgreater": ">",
    "textunderscore": "_", "textbar": "|", "textasciicircum": "^",
}  # fmt: skip
_SILENT = re.compile(r"left|right|[bB]igg?[lr]?|(display|text|script)style|(no)?limits|nonumber|notag|rm|bf|it|tt|sf")
_WRAPPERS = re.compile(r"text[a-z]{0,2}|textnormal|math(rm|bf|it|sf|tt)|operatorname|mbox|boldsymbol|emph|ensuremath")
_ARGUMENTS = {
    **dict.fromkeys(("binom", "dfrac", "tfrac", "href", "epigraph"), "{{"),
    **dict.fromkeys(("pmod", "operatorname", "boldsymbol", "textnormal", "problemname", "constant", "sout"), "{"),
    **dict.fromkeys(("cline", "t", "phantom"), "{"),
    **dict.fromkeys(("illustration", "multicolumn", "multirow"), "{{{"),
    **dict.fromkeys(("caption", "paragraph"), "*[{"),
}
_ENVIRONMENTS = {"wrapfigure": "[{{", "minipage": "[{", "tabular": "[{", "longtable": "[{"}
_RAISED = dict(zip("0123456789+-=()ni∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ°′", strict=True))
_LOWERED = dict(zip("0123456789+-=()aeijkmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_CODE_OR_FORMULA = re.compile(
    r"(?s)(```.*?(?:```|\Z)|`[^`\n]*`|\\\$)|\$\$([^$]{1,2000})\$\$|\$(?!\s)((?:[^$\n]|\n(?!\n)){1,500})(?<![\s\\])\$(?!\d)"
)

# It warns of every unusual macro, which is nothing that an operator could act on.
logging.getLogger("pylatexenc").setLevel(logging.ERROR)


def parse(latex: str) -> list[Node]:
    return list(latexwalker.LatexWalker(latex, _grammar(), tolerant_parsing=True).get_latex_nodes()[0])


def plain_text(latex: str) -> str:
    """pylatexenc takes exponential time over unclosed braces, so this is bounded, as any other use of it must be."""
    try:
        return bounded(partial(_plain_text, latex), seconds=1)
    except TooCostly:
        return latex


def _plain_text(latex: str) -> str:
    try:
        return " ".join(formula(parse(latex[:1000]), {}).split())
    except Exception:  # pylatexenc raises many kinds, and a title as it was typed will do
        return latex


def with_plain_formulas(markdown: str) -> str:
    def replacement(found: re.Match[str]) -> str:
        text = found[1] or escaped(_plain_text(found[2] or found[3]))
        return f"\n\n> {text}\n\n" if found[2] else text

    return _CODE_OR_FORMULA.sub(replacement, markdown)


def escaped(text: str) -> str:
    """So that Markdown shows it as it is."""
    return re.sub(r"[\\`*_\[|#]|<(?=[^\s=])|&(?=\S)", r"\\\g<0>", text)


def arguments(node: Node) -> list[list[Node]]:
    """Those in braces, or given as one token."""
    given = node.nodeargd.argnlist if node.nodeargd else ()
    kinds = getattr(node.nodeargd, "argspec", "")
    return [
        getattr(each, "nodelist", [each]) if each else []
        for each, kind in zip(given, kinds, strict=False)
        if kind == "{"
    ]


def symbol(node: Node) -> str:
    """Empty for a macro that is unknown."""
    name = getattr(node, "macroname", None)
    return _SYMBOLS[name] if name in _SYMBOLS else str(_converter().node_to_text(node))


def formula(nodes: Iterable[Node], constants: Mapping[str, str]) -> str:
    atoms: list[str] = []
    script = None
    for node in nodes:
        characters = isinstance(node, latexwalker.LatexCharsNode)
        for atom in node.chars if characters else [_atom(node, constants)]:
            if characters and atom in "^_":
                script = atom
            elif script and atom.strip():
                atoms.append(_shifted(script, atom))
                script = None
            elif not script:
                atoms.append(atom)
    return re.sub(r"\s+", " ", re.sub("[≤≥≠→]", r" \g<0> ", "".join(atoms)))


def _atom(node: Node, constants: Mapping[str, str]) -> str:
    if isinstance(node, latexwalker.LatexMacroNode):
        inner = [formula(each, constants) for each in arguments(node)]
        return _macro(node, inner, constants) + (node.macro_post_space or "")
    if isinstance(node, latexwalker.LatexSpecialsNode):
        return " " if node.specials_chars == "&" else symbol(node)
    inside = formula(getattr(node, "nodelist", None) or (), constants)
    return f"[{inside.strip()}]" if getattr(node, "environmentname", "").endswith(("matrix", "cases")) else inside


def _macro(node: Node, inner: list[str], constants: Mapping[str, str]) -> str:
    match node.macroname, inner:
        case "frac" | "dfrac" | "tfrac", [above, below]:
            return f"{_bracketed(above)}/{_bracketed(below)}"
        case "binom", [above, below]:
            return f"C({above}, {below})"
        case "sqrt", [under]:
            degree = node.nodeargd.argnlist[0]
            return f"{_shifted('^', formula(degree.nodelist, constants)) if degree else ''}√{_bracketed(under)}"
        case "overline", [under]:
            return "".join(f"{each}\N{COMBINING OVERLINE}" for each in under.strip())
        case "pmod", [modulus]:
            return f" (mod {modulus})"
        case "constant", [_]:
            return constant(node, constants)
        case "label" | "phantom" | "hspace", _:
            return ""
        case name, [text] if _WRAPPERS.fullmatch(name):
            return text
        case name, _ if name in _SYMBOLS or _SILENT.fullmatch(name):
            return _SYMBOLS.get(name, "")
    return symbol(node) or f"{node.macroname}{''.join(f'({each})' for each in inner)}"


def as_tex(nodes: Iterable[Node], constants: Mapping[str, str]) -> str:
    """On one line, without what only LaTeX itself acts on."""
    typed = "".join(node.latex_verbatim() for node in nodes)
    typed = re.sub(r"(\\[\\%])|%.*|\\label\{[^{}]*\}|\\(?:nonumber|notag)\b", lambda found: found[1] or "", typed)
    typed = re.sub(r"\\constant\{([^{}]*)\}", lambda found: f"{{{constants.get(found[1], found[1])}}}", typed)
    # In a Markdown table, `\|` would lose its backslash.
    return " ".join(typed.replace("\\|", "\\Vert ").split())


def constant(node: Node, constants: Mapping[str, str]) -> str:
    name = "".join(each.latex_verbatim() for given in arguments(node) for each in given)
    return constants.get(name, name)


def _bracketed(text: str) -> str:
    return text.strip() if re.fullmatch(r"\s*[\w.]+\s*", text) else f"({text.strip()})"


def _shifted(mark: str, text: str) -> str:
    shifted, tight = _RAISED if mark == "^" else _LOWERED, text.replace(" ", "")
    if all(each in shifted for each in tight):
        return "".join(shifted[each] for each in tight)
    return mark + (tight if len(tight) == 1 else f"({text.strip()})")


@cache
def _grammar() -> Any:
    grammar = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(name, given) for name, given in _ARGUMENTS.items()]
    environments = [macrospec.EnvironmentSpec(name, given) for name, given in _ENVIRONMENTS.items()]
    grammar.add_context_category("statements", macros=macros, environments=environments, prepend=True)
    return grammar


@cache
def _converter() -> Any:
    return latex2text.LatexNodes2Text()
