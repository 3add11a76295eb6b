"""TeX formulas as MathML, which browsers set with no script."""

import html
import re
from typing import Any
from xml.etree import ElementTree

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_inline_dollar

MATHML_ATTRIBUTES: dict[str, set[str]] = {
    **{tag: set() for tag in ("mrow", "msqrt", "mroot", "msub", "msup", "msubsup", "mphantom", "mpadded", "mtr")},
    **{tag: {"mathvariant"} for tag in ("mi", "mn", "mtext")},
    **{tag: {"accent", "accentunder"} for tag in ("mover", "munder", "munderover")},
    "math": {"display"},
    "menclose": {"notation"},
    "mfrac": {"linethickness"},
    "mo": {"accent", "fence", "form", "largeop", "lspace", "maxsize", "minsize", "movablelimits", "rspace", "stretchy"},
    "mspace": {"width"},
    "mstyle": {"displaystyle", "scriptlevel"},
    "mtable": {"displaystyle"},
    "mtd": {"columnalign"},
}
"""The elements that a page may hold, with the attributes of each."""

_DOLLARS = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)
_DOLLAR_BEFORE_CODE = re.compile(r"\$[^$`]*`")
_BAR = "\N{HORIZONTAL BAR}"


def formulas_plugin(markdown: MarkdownIt) -> None:
    """`$…$` and `$$…$$`. A dollar with a space inside it or a digit outside it is money."""
    dollarmath_plugin(markdown, allow_labels=False, allow_blank_lines=False)
    markdown.inline.ruler.at("math_inline", _inline_formula)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(rule, _rendered)


def _inline_formula(state: StateInline, silent: bool) -> bool:
    """The library alone would end a formula at a dollar inside code."""
    return not _DOLLAR_BEFORE_CODE.match(state.src, state.pos) and _DOLLARS(state, silent)


def _rendered(renderer: Any, tokens: Any, at: int, *_: Any) -> str:
    return mathml(tokens[at].content.strip(), apart=tokens[at].type != "math_inline")


def mathml(tex: str, *, apart: bool) -> str:
    """What cannot be converted is shown as it was typed."""
    try:
        formula = convert_to_element(tex, display="block" if apart else "inline")
    except Exception:  # latex2mathml's errors have no common class
        return f"<code>{html.escape(tex)}</code>"
    for element in formula.iter():
        # The library leaves its own entities in the text, and its own writer would let `\text{<b>}` out as markup.
        element.text = html.unescape(element.text or "")
        if element.tag in ("mover", "munder") and len(element) == 2 and html.unescape(element[1].text or "") == _BAR:
            # Few fonts can stretch this bar, so the style sheet draws it.
            element.tag, element.attrib = "menclose", {"notation": "top" if element.tag == "mover" else "bottom"}
            del element[1]
    written = ElementTree.tostring(formula, encoding="unicode", method="html")
    return nh3.clean(written, tags=set(MATHML_ATTRIBUTES), attributes=MATHML_ATTRIBUTES)
