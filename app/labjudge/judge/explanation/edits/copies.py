"""Changes that borrow from another place in the same file."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from labjudge.judge.explanation.edits.rewrites import ASSIGNMENTS, MAX_SUBSTITUTES
from labjudge.languages.editing.sites import Editor, Rank, Rewrite, Role, Site
from labjudge.languages.editing.tokens import Kind, Token, text_at


class Copies:
    def __init__(self, text: str, sites: Sequence[Site], editor: Editor) -> None:
        self._text, self._editor = text, editor
        numbers = dict.fromkeys(token.text for site in sites for token in site.tokens if _is_particular(token))
        self._numbers = list(numbers)[:MAX_SUBSTITUTES]
        self._assignments = {
            text[site.start : site.end]: _names_in(site) for site in sites if _is_short_assignment(site)
        }

    def numbers_for(self, site: Site) -> Iterator[Rewrite]:
        """The right constant, such as 60, often stands elsewhere in the program."""
        for token, number in product(filter(_is_particular, site.tokens), self._numbers):
            yield Rewrite(token.start, token.end, number, Rank.LIKELY)

    def assignments_after(self, site: Site) -> Iterator[Rewrite]:
        """So does a statement that is missing, such as `state = 0`."""
        if site.role is not Role.STATEMENT or text_at(site.tokens, 0) in ("", "return", "break", "continue", "throw"):
            return
        own = self._text[site.start : site.end]
        fitting = (copy for copy, names in self._assignments.items() if copy != own and names <= site.variables.keys())
        for copy in islice(fitting, MAX_SUBSTITUTES):
            yield Rewrite(site.start, site.end, self._editor.sequence.format(own, copy), Rank.RARE)


def _is_particular(token: Token) -> bool:
    return token.kind is Kind.NUMBER and token.text not in ("0", "1")


def _is_short_assignment(site: Site) -> bool:
    return site.role is Role.STATEMENT and len(site.tokens) <= 4 and text_at(site.tokens, 1) in (*ASSIGNMENTS, "++")


def _names_in(site: Site) -> set[str]:
    return {token.text for token in site.tokens if token.kind is Kind.WORD}
