"""Text as a Markdown code block, whatever backticks it holds."""

import re


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join((fence, text.removesuffix("\n"), fence))
