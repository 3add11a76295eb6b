"""An output with its differences marked, and its spaces and line ends visible."""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape

from labjudge.domain.marks import Span, pieces

_WHITE_SPACE = re.compile(r" +|\t|\n")
_CLASSES = {" ": "spaces", "\t": "tab", "\n": "line-end"}


def marked_output(text: str, spans: Sequence[Span]) -> Markup:
    """The style sheet draws the signs, so a copy of the text holds none of them."""
    return Markup().join(
        Markup("<mark>{}</mark>").format(_visible(piece)) if marked else _visible(piece)
        for piece, marked in pieces(text, spans)
    )


def _visible(text: str) -> Markup:
    return Markup(_WHITE_SPACE.sub(lambda run: f'<span class="{_CLASSES[run[0][0]]}">{run[0]}</span>', escape(text)))
