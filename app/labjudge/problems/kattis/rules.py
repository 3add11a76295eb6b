"""Reads a scoring package's rules: the legacy default grader's settings, or the newer version's aggregation."""

from typing import Literal

from labjudge.domain.messages import say
from labjudge.problems.files.tables import Table, as_number, suggestion
from labjudge.problems.groups import DEFAULT_POINTS, MAX_POINTS
from labjudge.problems.kattis.data import Node
from labjudge.problems.kattis.documents import unsupported
from labjudge.problems.kattis.metadata import Metadata
from labjudge.problems.kattis.scoring import Leaf, Rule

_MODES = ("sum", "avg", "min", "max")
_VERDICT_MODES = ("worst_error", "first_error", "no_errors", "always_accept")
_NEWER_KEYS = ("max_score", "score_aggregation", "require_pass", "scoring")
_GRADER_FLAGS = (*_MODES, *_VERDICT_MODES, "ignore_sample", "accept_if_any_accepted")


def read_rules(root: Node, metadata: Metadata) -> tuple[Rule, float | None]:
    """Also the total to scale the points to, if the package gives none of its own."""
    # Kattis's own examples kept the legacy keys while they already named a draft of the newer version.
    if not (metadata.legacy or _uses(root, "accept_score", "grader_flags")) or _uses(root, *_NEWER_KEYS):
        return Rule("", tuple(_newer_top(child, root) for child in root.children)), None
    own_points = metadata.validator_scores or any(
        "accept_score" in _legacy(test, "accept_score", metadata) for test in root.tests()
    )
    return _legacy_rule(root, metadata, counts=True), None if own_points else DEFAULT_POINTS


def _uses(node: Node, *keys: str) -> bool:
    return any(key in node.own for key in keys) or any(_uses(child, *keys) for child in node.children)


def refuse_custom_graders(node: Node) -> None:
    if not node.own.is_table("grading") and node.own.choice("grading", ("default", "custom")) == "custom":
        raise unsupported(node.own.file, say("kattis.custom_grader"))
    for child in node.children:
        refuse_custom_graders(child)


def _legacy(node: Node, key: str, metadata: Metadata) -> Table:
    """The oldest packages have these keys under `grading` in `problem.yaml`."""
    table = node.settings_with(key)
    return table if key in table else metadata.yaml.table("grading")


def _legacy_rule(node: Node, metadata: Metadata, *, counts: bool) -> Rule:
    flags = _grader_flags(node)
    mode = next((flag for flag in reversed(flags) if flag in _MODES), "sum")
    verdict_mode = next((flag for flag in reversed(flags) if flag in _VERDICT_MODES), "")
    on_reject = _legacy(node, "on_reject", metadata).choice("on_reject", ("break", "continue", "first_error", "grade"))
    ignores_sample = node.parent is None and "ignore_sample" in flags
    if mode == "max" and len(node.children) > 1 and counts and not ignores_sample:
        raise unsupported(node.settings_with("grader_flags").file, say("kattis.best_of_groups"))
    children: list[Rule | Leaf] = []
    for child in node.children:
        child_counts = counts and not (ignores_sample and child.name == "sample")
        if child.files:
            children.append(_legacy_leaf(child, node, mode, metadata) if counts else Leaf(child.name, 0))
        else:
            children.append(_legacy_rule(child, metadata, counts=child_counts))
    if ignores_sample:
        return Rule(node.name, tuple(children))
    accepts: Literal["all", "any", "always"] = "any" if "accept_if_any_accepted" in flags else "all"
    return Rule(
        node.name,
        tuple(children),
        "avg" if mode == "avg" else "min" if mode == "min" else "sum",
        breaks=on_reject not in ("continue", "grade"),
        accepts="always" if verdict_mode == "always_accept" else accepts,
    )


def _grader_flags(node: Node) -> list[str]:
    table = node.settings_with("grader_flags")
    flags = " ".join(table.list_of_text("grader_flags") or ()).split()
    for flag in flags:
        if flag not in _GRADER_FLAGS:
            raise table.refusal(
                "grader_flags", "problems.unknown_value", value=flag[:80], advice=suggestion(flag, _GRADER_FLAGS)
            )
    return flags


def _legacy_leaf(test: Node, group: Node, mode: str, metadata: Metadata) -> Leaf:
    rejected = _legacy(test, "reject_score", metadata)
    if rejected.number("reject_score", -MAX_POINTS, MAX_POINTS):
        raise unsupported(rejected.file, say("kattis.points_for_rejection"))
    sample = test.name.startswith("sample/")
    if metadata.validator_scores and not sample:
        # The format does not say what one test can earn, so the group's range is shared among its tests.
        ranged = _legacy(test, "range", metadata)
        most = as_number((" ".join(ranged.list_of_text("range") or ()).split() or [""])[-1])
        if most is None or not 0 <= most <= MAX_POINTS:
            raise unsupported(group.own.file, say("kattis.unbounded_score"))
        return Leaf(test.name, most / (len(group.children) if mode == "sum" else 1), graded=True)
    worth = _legacy(test, "accept_score", metadata).number("accept_score", 0, MAX_POINTS)
    return Leaf(test.name, float(not sample) if worth is None else worth, graded=not metadata.legacy)


def _newer_top(node: Node, root: Node) -> Rule:
    if node.name == "sample":
        return Rule(node.name, tuple(Leaf(test.name, 0) for test in node.tests()), "min")
    worth = _max_score(node)
    worth = DEFAULT_POINTS if worth is None else worth
    mode = _aggregation(node, "sum")
    groups = [child for child in node.children if not child.files]
    if groups and len(groups) < len(node.children):
        raise node.own.refusal("secret", "kattis.groups_beside_tests")
    if not groups or mode == "pass-fail":
        return _newer_group(node, root, mode, worth)
    given = [_max_score(group) for group in groups]
    if None in given and any(each is not None for each in given):
        raise unsupported(groups[given.index(None)].own.file, say("kattis.unbounded_score"))
    even = worth / (len(groups) if mode == "sum" else 1)
    children = tuple(
        _newer_group(group, root, _aggregation(group, "pass-fail"), even if most is None else most)
        for group, most in zip(groups, given, strict=True)
    )
    return Rule(node.name, children, "min" if mode == "min" else "sum", requires=_required(node, root))


def _newer_group(node: Node, root: Node, mode: str, worth: float) -> Rule:
    """Folders inside a group only keep its tests tidy."""
    tests = list(node.tests())
    each = worth / len(tests) if mode == "sum" else worth
    leaves = tuple(Leaf(test.name, each, graded=mode != "pass-fail") for test in tests)
    return Rule(node.name, leaves, "sum" if mode == "sum" else "min", requires=_required(node, root))


def _max_score(node: Node) -> float | None:
    if any(key in node.own for key in ("scoring", "accept_score", "grader_flags")):
        raise unsupported(node.own.file, say("kattis.draft_scoring"))
    if node.own.text("max_score") == "unbounded":
        raise unsupported(node.own.file, say("kattis.unbounded_score"))
    return node.own.number("max_score", 0, MAX_POINTS)


def _aggregation(node: Node, default: str) -> str:
    return node.own.choice("score_aggregation", ("pass-fail", "sum", "min")) or default


def _required(node: Node, root: Node) -> frozenset[str]:
    if not (names := node.own.list_of_text("require_pass")):
        return frozenset()
    groups = {each.name: each for top in root.children for each in (top, *top.children) if not each.files}
    tests: set[str] = set()
    for name in names:
        if group := groups.get(name) or groups.get(f"secret/{name}"):
            tests.update(test.name for test in group.tests())
            tests.update(_required(group, root) if group.name < node.name and group.name != "secret" else ())
        elif name != "sample":
            raise node.own.refusal(
                "require_pass", "problems.unknown_value", value=name[:80], advice=suggestion(name, groups)
            )
    return frozenset(tests)
