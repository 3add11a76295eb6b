"""Reads Python with this interpreter's own parser, which may be older than the one that runs the program."""

import ast
import warnings


def syntax_tree(text: str) -> ast.Module | None:
    """The parser's warnings are for the program's author, and must not reach the judge's own log."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
