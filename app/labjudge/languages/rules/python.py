"""Reads Python."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from labjudge.domain.errors import JudgeFailure
from labjudge.languages.names import stem_of
from labjudge.languages.rules.reading import Reading, Use
from labjudge.languages.source import Source

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DISPLAYS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)


@dataclass(frozen=True, slots=True)
class _Own:
    members: set[str]
    """Methods and attributes."""
    containers: set[str]
    """The attributes whose methods are Python's, whatever the student's are called."""
    modules: set[str]


def read(source: Source) -> Reading:
    trees = dict(_parsed(source))
    everything = [node for tree in trees.values() for node in ast.walk(tree)]
    members = {
        part.name
        for node in everything
        if isinstance(node, ast.ClassDef)
        for part in node.body
        if isinstance(part, _FUNCTIONS)
    }
    members |= {node.attr for node in everything if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
    modules = {stem_of(name) for name in source.files} if len(source.files) > 1 else set()
    own, reading = _Own(members, _containers(everything), modules), Reading()
    for file, tree in trees.items():
        _Reader(file, tree, own, reading).read()
    return reading


def _containers(everything: list[ast.AST]) -> set[str]:
    """Those that are given a list, a dict or a set, as in `self.items = []`."""
    return {
        target.attr
        for node in everything
        if isinstance(node, ast.Assign) and isinstance(node.value, _DISPLAYS)
        for target in node.targets
        if isinstance(target, ast.Attribute)
    }


def _parsed(source: Source) -> Iterator[tuple[str, ast.Module]]:
    for name, text in source.files.items():
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            # A draft may be broken. The main file has compiled, but with the system's Python, which may be newer.
            if name == source.main:
                raise JudgeFailure("rules.unreadable", name=name, reason=str(error)[:200]) from None
        else:
            yield name, tree


class _Reader:
    def __init__(self, file: str, tree: ast.Module, own: _Own, reading: Reading) -> None:
        self._file, self._tree, self._own, self._reading = file, tree, own, reading
        self._imported: dict[str, str] = {}
        self._starred: list[str] = []

    def read(self) -> None:
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node)
        made_global = (name for node in ast.walk(self._tree) if isinstance(node, ast.Global) for name in node.names)
        at_the_top = _bound_in(self._tree).union(made_global)
        # Each node, with the function that it is in and the names that are the student's there.
        waiting: list[tuple[ast.AST, str | None, frozenset[str]]] = [(self._tree, None, at_the_top)]
        while waiting:
            node, function, own = waiting.pop()
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self._name(node, own)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                self._attribute(node)
            elif isinstance(node, ast.Call) and function:
                self._reading.calls[function].update(self._called(node))
            elif isinstance(node, (*_FUNCTIONS, ast.Lambda)):
                function, own = getattr(node, "name", function), own | _bound_in(node)
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
                function = getattr(node.targets[0], "id", function)
            hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
            waiting += [(child, function, own) for child in ast.iter_child_nodes(node) if child not in hints]

    def _use(self, name: str, node: ast.expr | ast.stmt) -> None:
        if name.partition(".")[0] not in self._own.modules:
            self._reading.uses.append(Use(name, self._file, node.end_lineno or node.lineno))

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        module = f"{node.module}." if isinstance(node, ast.ImportFrom) and node.module else ""
        for alias in node.names:
            self._use(module + alias.name, node)
            if alias.name == "*":
                self._starred.append(module)
            else:
                self._imported[alias.asname or alias.name] = module + alias.name

    def _name(self, node: ast.Name, own: frozenset[str]) -> None:
        if node.id not in own and node.id not in self._imported:
            from_own_module = any(module[:-1] in self._own.modules for module in self._starred)
            for module in () if from_own_module else ("", *self._starred):
                self._use(module + node.id, node)

    def _attribute(self, node: ast.Attribute) -> None:
        owner = node.value.id if isinstance(node.value, ast.Name) else ""
        if owner in self._imported:
            self._use(f"{self._imported[owner]}.{node.attr}", node)
        elif not self._is_own_member(node):
            self._use(f"?.{node.attr}", node)

    def _is_own_member(self, node: ast.Attribute) -> bool:
        return node.attr in self._own.members and getattr(node.value, "attr", "") not in self._own.containers

    def _called(self, call: ast.Call) -> Iterator[str]:
        """Also a function that is handed to another, as in `map(depth, children)`."""
        handed = call.args[:1] if getattr(call.func, "id", "") in ("map", "filter", "reduce") else []
        for node in (call.func, *handed, *(keyword.value for keyword in call.keywords if keyword.arg == "key")):
            if isinstance(node, ast.Name):
                yield node.id
        if isinstance(call.func, ast.Attribute):
            owner = call.func.value
            inherited = isinstance(owner, ast.Call) and getattr(owner.func, "id", "") == "super"
            if not inherited and (self._is_own_member(call.func) or getattr(owner, "id", "") in self._own.modules):
                yield call.func.attr


def _is_made_from_its_namesake(node: ast.Assign) -> bool:
    """As in `sum = sum(values)`."""
    called = node.value.func if isinstance(node.value, ast.Call) else node.value
    return isinstance(called, ast.Name) and called.id == getattr(node.targets[0], "id", None)


def _bound_in(scope: ast.AST) -> frozenset[str]:
    """What a module or a function gives a value to, apart from the functions inside it."""
    bound, waiting = set(), list(ast.iter_child_nodes(scope))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Assign) and _is_made_from_its_namesake(node):
            continue
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            bound.add(node.name)
        elif not isinstance(node, ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return frozenset(bound)
