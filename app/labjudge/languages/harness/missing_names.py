"""Says in words what the teacher's code needs and the student's lacks. Only names are taken from the hidden code."""

import ast
import difflib
import re
from collections.abc import Iterator, Mapping

from labjudge.domain.messages import Message, say
from labjudge.languages.harness.joining import Joined
from labjudge.languages.lexing import code_only
from labjudge.languages.names import stem_of
from labjudge.languages.python.python_sources import syntax_tree

_MOST_NAMED = 5
_NAME = r"(?:\w+::)*(~?\w{1,60})"
_OPEN = "[‘'`\"]"
# How gcc, its linkers, fpc and javac complain, and the sentence for each.
_COMPLAINTS = {
    "missing": (
        rf"undefined reference to {_OPEN}(?!vtable |typeinfo ){_NAME}",
        rf"error: (?:implicit declaration of function|unknown type name|.* has no member named) {_OPEN}{_NAME}",
        rf"error: {_OPEN}{_NAME}[’'] (?:was not declared|has not been declared|does not name a type|undeclared)",
        rf"error: {_OPEN}{_NAME}[’'] is not a member of",
        rf"Error: [Ii]dentifier (?:not found|idents no member) {_OPEN}{_NAME}",
        rf"symbol: +(?:method|class|variable) {_NAME}",
    ),
    "mismatch": (
        rf"error: no matching function for call to {_OPEN}(?:\w+(?:<.*?>)?::)*{_NAME}",
        rf"error: too (?:many|few) arguments to function {_OPEN}(?:[^(’']*[ *&])?{_NAME}",
        rf"Error: Wrong number of parameters specified for call to {_OPEN}{_NAME}",
        rf"error: (?:method|constructor) {_NAME} in \w+ \S+ cannot be applied",
        rf"error: no suitable (?:method|constructor) found for {_NAME}",
    ),
    "not_public": (
        rf"error: {_OPEN}(?:[^(’']*[ *&])?{_NAME}.* is (?:private|protected) within",
        rf"error: {_NAME}\S* (?:has (?:private|protected) access|is not public) in",
    ),
    "not_static": (rf"error: non-static (?:method|variable) {_NAME}",),
    "taken": (
        rf"(?:multiple definition of|error: redefinition of) {_OPEN}(?:\w+ )?{_NAME}",
        rf"duplicate class: {_NAME}",
    ),
    "no_unit": (rf"Can't find unit {_NAME} used",),
}


def explain_failure(log: str, joined: Joined) -> list[Message]:
    found = {
        name: kind for kind, patterns in _COMPLAINTS.items() for each in patterns for name in re.findall(each, log)
    }
    # C++ goes on to complain of the teacher's own variables, whose type it did not find.
    declared = set(re.findall(r"\b\w+ +(\w+) *[;=({]", "\n".join(_teachers(joined).values())))
    names = [name for name in found if name not in declared] or list(found)
    return [_sentence(found[name], name, joined) for name in names[:_MOST_NAMED]]


def missing_in_python(joined: Joined) -> list[Message]:
    """Python would find out only when the name is reached, and the tests that do not reach it may still pass."""
    modules = {stem_of(place): _code(place, joined) for place in joined.own}
    missing = dict.fromkeys(
        name
        for text in _teachers(joined).values()
        for module, name in _names_taken(text)
        if module in modules and not _binds(modules[module], name)
    )
    return [_sentence("missing", name, joined) for name in list(missing)[:_MOST_NAMED]]


def _sentence(kind: str, name: str, joined: Joined) -> Message:
    if kind != "missing":
        return say(f"harness.{kind}", name=name)
    code = "\n".join(_code(place, joined) for place in joined.own)
    words = {word.lower(): word for word in re.findall(r"(\w{1,60})\s*+[({:;]", code)[:5000]}
    if re.search(rf"\b{re.escape(name)}\b", code):
        return say(f"harness.out_of_reach_in_{joined.source.language.name}", name=name)
    if close := difflib.get_close_matches(name.lower(), words, n=1, cutoff=0.65):
        return say("harness.misnamed", name=name, own=words[close[0]])
    return say("harness.missing", name=name)


def _code(place: str, joined: Joined) -> str:
    return code_only(joined.source.files[place], joined.source.language.not_code)


def _teachers(joined: Joined) -> Mapping[str, str]:
    return {name: text for name, text in joined.source.files.items() if name not in joined.own}


def _names_taken(text: str) -> Iterator[tuple[str, str]]:
    """Each module, with a name that is imported from it or looked up in it."""
    tree = syntax_tree(text)
    nodes = list(ast.walk(tree)) if tree else []
    imports = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules = {alias.asname or alias.name: alias.name for alias in imports}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module:
            yield from ((node.module, alias.name) for alias in node.names if alias.name != "*")
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load) and not node.attr.startswith("__"):
            yield modules.get(getattr(node.value, "id", ""), ""), node.attr


def _binds(code: str, name: str) -> bool:
    """Errs towards yes."""
    return re.search(rf"\b{re.escape(name)}\b|\bimport\s*+\*", code) is not None
