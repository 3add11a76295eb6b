"""The code that a finding quotes between backticks, set as code."""

import re

from markupsafe import Markup, escape

_QUOTED = re.compile(r"`([^`\n]+)`")


def with_code(text: str) -> Markup:
    """An odd count means that the code holds a backtick itself, and then nothing is set apart."""
    if text.count("`") % 2:
        return escape(text)
    return Markup(_QUOTED.sub(r'<code class="quoted">\1</code>', str(escape(text))))
