"""The language of pasted code, which has no file name to tell it."""

import re

# What begins a line in one language and in none of the others.
_SIGNS = {
    "c": r"#\s*include\s*[<\"]|(int|void)\s+main\s*\(",
    "java": r"import\s+javax?\.|public\s+((final\s+)?class\s|static\s)",
    "pascal": r"(?i:program\s+\w+\s*[;(]|begin$|(begin\s.*)?end\.$)",
    "python": (
        r"def\s+\w+\(.*:$|from\s+[\w.]+\s+import\s|import\s+[\w., ]+$|print\(.*\)$"
        r"|for\s+[\w, ]+\sin\s.*:$|[\w, ]+=.*\binput\("
    ),
}
_CPP = re.compile(r"#\s*include\s*<(\w+|bits/stdc\+\+\.h)>|\bstd::|\busing\s+namespace\b")
# Longer lines are left out, and the rest is searched line by line, so that no paste makes the search slow.
_MAX_LINE, _MAX_LINES = 200, 2000


def languages_like(code: str) -> list[str]:
    """The likeliest first, as C is mostly C++ too; none if it shows signs of none, or of several."""
    lines = [line.strip() for line in code.split("\n")[:_MAX_LINES] if len(line) <= _MAX_LINE]
    found = [name for name, sign in _SIGNS.items() if any(re.match(sign, line) for line in lines)]
    if found == ["c"]:
        return ["cpp"] if any(map(_CPP.search, lines)) else ["c", "cpp"]
    return found if len(found) == 1 else []
