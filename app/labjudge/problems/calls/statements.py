"""What the judge reads off a test's statements. It never runs them."""

import ast
import warnings
from collections.abc import Iterator

from labjudge.domain.errors import JudgeFailure


def parsed(text: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise JudgeFailure("calls.not_python", reason=str(error).replace("<unknown>, ", "")[:200]) from error


def unparsed(expression: ast.expr) -> bytes | None:
    """None if it is too deep for Python to write, or holds a number too long."""
    try:
        return ast.unparse(expression).encode()
    except (ValueError, RecursionError):
        return None


def shown_expressions(module: ast.Module) -> list[ast.expr]:
    """Those that give the first values, in order. From the first loop or branch on, only a run could tell."""
    shown = []
    for statement in module.body:
        if isinstance(statement, ast.Expr):
            shown.append(statement.value)
        elif any(_expression_statements(statement)):
            break
    return shown


def prints(module: ast.Module) -> bool:
    """Whether a statement is `print(…)`, whose value is None for every program."""
    calls = (each.value for each in _expression_statements(module) if isinstance(each.value, ast.Call))
    return any(isinstance(call.func, ast.Name) and call.func.id == "print" for call in calls)


def first_value_of(module: ast.Module, name: str) -> ast.expr | None:
    """What the test first assigns to this variable."""
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=target)], value=value) if target == name:
                return value
    return None


def _expression_statements(node: ast.AST) -> Iterator[ast.Expr]:
    """But for those in a function or a class, which the prompt does not show."""
    if isinstance(node, ast.Expr):
        yield node
    elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from _expression_statements(child)
