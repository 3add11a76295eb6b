"""The LaTeX that problem statements usually hold, as readable Markdown. An unknown command leaves its text behind."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import quote

from pylatexenc import latexwalker

from labjudge.domain.messages import Lang, say
from labjudge.problems.statements.fences import fenced
from labjudge.problems.statements.formulas import Node, arguments, as_tex, constant, escaped, formula, parse, symbol

_HEADINGS = {"problemname": "#", "section": "##", "subsection": "###", "subsubsection": "####", "paragraph": "####"}
_STYLES = {"textbf": "**", "emph": "*", "textit": "*", "textsl": "*", "underline": "*", "sout": "~~"}
_SWITCHES = {"bf": "**", "bfseries": "**", "it": "*", "em": "*", "itshape": "*"}
_UNSEEN = re.compile(
    r"(re|provide)?(new)?command|newenvironment|label|[hv]space|setlength|setcounter|cline|color|phantom"
)
_FORMULAS = re.compile(r"(equation|align|gather|eqnarray|multline|displaymath)\*?")
_LISTING = re.compile(r"\\(begin|end)\{(?:lstlisting|Verbatim|alltt|minted)\}(?:\[[^\]\n]*\]|\{\w+\})?")
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand\s*\{?|def\s*)\\([A-Za-z]+)\}?\s*\{((?:[^{}]|\{[^{}]*\}){0,200})\}")
_CODE_OR_BREAK = re.compile(r"(?s)(```.*?\n```+)| ?\n\n+")
_MAX_DEFINITIONS = 100


def latex_to_markdown(
    latex: str, lang: Lang, constants: Mapping[str, str], pictures: Sequence[str], *, keep_tex: bool = False
) -> str:
    """`pictures` are the files that a page can show. What cannot be parsed at all is shown as it was typed.

    Formulas become plain text, or with `keep_tex` stay between dollars.
    """
    before, mark, body = latex.partition("\\begin{document}")
    defined = dict(_DEFINITION.findall(latex)[:_MAX_DEFINITIONS])
    body = _DEFINITION.sub("", body.partition("\\end{document}")[0] if mark else before)
    body = re.sub(r"\\([A-Za-z]+)", lambda found: f"{{{defined[found[1]]}}}" if found[1] in defined else found[0], body)
    try:
        text = _Writer(lang, constants, pictures, keep_tex).write(parse(_LISTING.sub(r"\\\1{verbatim}", body)))
    except Exception:  # pylatexenc raises many kinds, and deep nesting overflows the stack
        return fenced(latex)
    return _CODE_OR_BREAK.sub(lambda found: found[1] or "\n\n", text).strip()


class _Writer:
    def __init__(self, lang: Lang, constants: Mapping[str, str], pictures: Sequence[str], keep_tex: bool) -> None:
        self._lang, self._constants, self._pictures, self._keep_tex = lang, constants, pictures, keep_tex

    def write(self, nodes: Iterable[Node]) -> str:
        pieces: list[str] = []
        for node in nodes:
            piece = self._node(node)
            # LaTeX ignores the spaces that start a line; four of them would make it code in Markdown.
            piece = piece.lstrip(" ") if not pieces or pieces[-1].endswith("\n") else piece
            pieces += [piece] if piece else []
        return "".join(pieces)

    def _line(self, nodes: Iterable[Node]) -> str:
        return " ".join(self.write(nodes).replace("\\\n", " ").split())

    def _node(self, node: Node) -> str:
        if isinstance(node, latexwalker.LatexCharsNode):
            paragraphs = re.split(r"\n\s*\n\s*", node.chars)
            return "\n\n".join(escaped(re.sub(r"\s+", " ", each).replace("`", "‘")) for each in paragraphs)
        if isinstance(node, latexwalker.LatexMacroNode):
            return self._macro(node)
        if isinstance(node, latexwalker.LatexEnvironmentNode):
            return self._environment(node)
        if isinstance(node, latexwalker.LatexMathNode):
            return self._formula(node.nodelist, apart=node.displaytype == "display")
        if isinstance(node, latexwalker.LatexGroupNode):
            switch = getattr(node.nodelist[0], "macroname", "") if node.nodelist else ""
            if switch in ("tt", "ttfamily"):
                return self._code(node.nodelist)
            return _styled(_SWITCHES.get(switch, ""), self.write(node.nodelist))
        if isinstance(node, latexwalker.LatexCommentNode):
            return "\n\n" if (node.comment_post_space or "").count("\n") > 1 else ""
        return symbol(node)

    def _formula(self, nodes: Sequence[Node], *, apart: bool, rows: bool = False) -> str:
        tex = as_tex(nodes, self._constants) if self._keep_tex else ""
        if tex and "$" not in tex:
            tex = f"\\begin{{align*}}{tex}\\end{{align*}}" if rows else tex
            # The span keeps a digit that follows from making the dollars money.
            return f"\n\n$${tex}$$\n\n" if apart else f"<span>${tex}$</span>"
        text = escaped(formula(nodes, self._constants).strip())
        return f"\n\n> {text}\n\n" if apart else text

    def _code(self, nodes: Iterable[Node]) -> str:
        plain = _Writer(self._lang, self._constants, self._pictures, keep_tex=False)
        return _inline_code(re.sub(r"\\(.)", r"\1", plain._line(nodes)).replace("–", "--"))

    def _macro(self, node: Node) -> str:
        match node.macroname, arguments(node):
            case "verb", _:
                return _inline_code(node.nodeargd.verbatim_text)
            case name, [title] if name in _HEADINGS:
                return f"\n\n{_HEADINGS[name]} {heading}\n\n" if (heading := self._line(title)) else ""
            case name, [text] if name in _STYLES:
                return _styled(_STYLES[name], self.write(text))
            case "texttt" | "t", [text]:
                return self._code(text)
            case "illustration", [_, file, caption]:
                return f"{self._picture(file)}{_styled('*', self._line(caption))}\n\n"
            case "includegraphics", [file]:
                return self._picture(file)
            case "caption", [text]:
                return f"\n\n{_styled('*', self._line(text))}\n\n"
            case "url", [address]:
                return f"<{quote(_verbatim(address), safe=':/?=&#%~')}>"
            case "href", [address, text]:
                return f"[{self._line(text)}]({quote(_verbatim(address), safe=':/?=&#%~')})"
            case "footnote", [text]:
                return f" ({self._line(text)})"
            case "epigraph", [text, source]:
                return f"\n\n> {self._line(text)} — {self._line(source)}\n\n"
            case "constant", _:
                return escaped(constant(node, self._constants))
            case "ref" | "autoref" | "cref" | "eqref", _:
                return say("statement.reference").render(self._lang)
            case "\\" | "newline", _:
                return "\\\n"
            case "$", _ if self._keep_tex:
                return "\\$"
            case "par", _:
                return "\n\n"
            case name, _ if _UNSEEN.fullmatch(name):
                return ""
            case name, [*_, text] if len(name) > 1 and name.isalpha():
                return self.write(text)
        return escaped(symbol(node))

    def _picture(self, given: Iterable[Node]) -> str:
        name = _verbatim(given).removeprefix("./")
        shown = next((each for each in self._pictures if name in (each, each.rpartition(".")[0])), None)
        missing = say("statement.picture_missing", name=escaped(name)).render(self._lang)
        return f"\n\n![]({quote(shown)})\n\n" if shown else f"\n\n*{missing}*\n\n"

    def _environment(self, node: Node) -> str:
        name, inside = node.environmentname, node.nodelist or []
        if name == "verbatim":
            body = fenced(node.nodeargd.verbatim_text.strip("\n").rstrip())
        elif name in ("itemize", "enumerate", "description"):
            body = "\n".join(self._items(inside, numbered=name == "enumerate"))
        elif name.startswith(("tabular", "longtable")):
            body = self._table(inside)
        elif name in ("Input", "Output"):
            body = f"## {say(f'statement.{name.lower()}_heading').render(self._lang)}\n\n{self.write(inside).strip()}"
        elif name in ("quote", "quotation"):
            body = textwrap.indent(self.write(inside).strip(), "> ", lambda line: True)
        elif _FORMULAS.fullmatch(name):
            body = self._formula(inside, apart=True, rows=not name.startswith(("equation", "displaymath")))
        else:
            body = self.write(inside).strip()
        return f"\n\n{body}\n\n"

    def _items(self, nodes: Sequence[Node], *, numbered: bool) -> Iterable[str]:
        items = [each for each in nodes if getattr(each, "macroname", "") == "item"]
        for number, (item, body) in enumerate(zip(items, _split(nodes, "item")[1:], strict=True), 1):
            label = item.nodeargd.argnlist[0] if item.nodeargd else None
            text = (f"{_styled('**', self._line([label]))} " if label else "") + self.write(body).strip()
            mark = f"{number}. " if numbered else "- "
            yield mark + textwrap.indent(text, " " * len(mark)).lstrip()

    def _table(self, nodes: Sequence[Node]) -> str:
        cells = [[self._line(cell) for cell in _split(row, "&")] for row in _split(nodes, "\\")]
        if not (rows := [[re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in row] for row in cells if any(row)]):
            return ""
        width = max(map(len, rows))
        rows.insert(1, ["---"] * width)
        return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)


def _split(nodes: Iterable[Node], at: str) -> list[list[Node]]:
    runs: list[list[Node]] = [[]]
    for node in nodes:
        if at == (getattr(node, "macroname", None) or getattr(node, "specials_chars", None)):
            runs.append([])
        else:
            runs[-1].append(node)
    return runs


def _verbatim(nodes: Iterable[Node]) -> str:
    return "".join(node.latex_verbatim() for node in nodes).strip()


def _styled(mark: str, text: str) -> str:
    """Markdown takes a mark beside a space for a plain character."""
    return text.replace(text.strip(), f"{mark}{text.strip()}{mark}", 1) if text.strip() else text


def _inline_code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`" if text else ""
