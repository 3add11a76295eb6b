"""A problem's statement, from Markdown or LaTeX."""
