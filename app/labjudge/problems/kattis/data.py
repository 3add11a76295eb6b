"""The tree of test data groups under `data/`, with the settings of each group and test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message, say
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table
from labjudge.problems.files.testfiles import TestFiles, gather
from labjudge.problems.kattis.documents import check_keys, read_yaml
from labjudge.problems.kattis.metadata import Metadata

_DECISIVE = (
    *("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range", "scoring"),
    *("max_score", "score_aggregation", "require_pass", "args", "output_validator_flags", "output_validator_args"),
)
_HARMLESS = (
    *("input_validator_flags", "input_validator_args", "input_visualizer_args", "output_visualizer_args"),
    *("static_validator_args", "static_validation_score", "full_feedback", "hint", "description"),
)


@dataclass(slots=True)
class Node:
    """A group, or a test if it has `files`. The root's name is empty."""

    name: str
    own: Table
    parent: "Node | None" = None
    files: TestFiles | None = None
    children: list["Node"] = field(default_factory=list)

    def settings_with(self, *keys: str) -> Table:
        """The nearest settings, from here up to the root, that give one of these keys."""
        if self.parent is None or any(key in self.own for key in keys):
            return self.own
        return self.parent.settings_with(*keys)

    def tests(self) -> Iterator["Node"]:
        if self.files:
            yield self
        for child in self.children:
            yield from child.tests()


def read_data_tree(contents: Contents, metadata: Metadata, notes: list[Message]) -> Node:
    """Groups and tests stand in the lexicographic order of their names, which puts the samples first."""
    tests, strays = gather(contents, "data/", ("in",))
    if not tests:
        raise Refusal("problems.no_tests", name=contents.name, folders=["data/sample/", "data/secret/"])
    if unused := [each.by_extension["ans"] for each in strays if "ans" in each.by_extension]:
        notes.append(say("kattis.answer_ignored", file=unused[0], count=len(unused)))
    groups: dict[str, Node] = {}
    nothing = Table("data", {})
    folders_are_groups = metadata.legacy or _declares_groups(contents)

    def settings(file: str | None) -> Table:
        table = read_yaml(contents, file, metadata.constants) if file else nothing
        check_keys(table, _DECISIVE, _HARMLESS, notes)
        return table

    def group(name: str) -> Node:
        if name not in groups:
            folder = f"data/{name}".rstrip("/")
            file = contents.file(f"{folder}/test_group.yaml") or contents.file(f"{folder}/testdata.yaml")
            parent = group(name.rpartition("/")[0]) if name else None
            if parent and parent.name and not folders_are_groups:
                return parent
            groups[name] = Node(name, settings(file) if file else Table(f"{folder}/", {}), parent)
            if parent:
                parent.children.append(groups[name])
        return groups[name]

    for test in sorted(tests, key=lambda test: test.name.split("/")):
        if "ans" not in test.by_extension:
            raise Refusal("kattis.no_answer", test=f"data/{test.name}")
        parent = group(test.name.rpartition("/")[0])
        own = settings(test.by_extension["yaml"]) if "yaml" in test.by_extension else nothing
        parent.children.append(Node(test.name, own, parent, test))
    return groups[""]


def _declares_groups(contents: Contents) -> bool:
    """Since 2025-09, folders with no `test_group.yaml` only keep tests tidy, and either all have one or none has.

    `testdata.yaml` is from the drafts, in which every folder was a group.
    """
    declaring = re.compile(r"(?i)data/(secret/[^/]+/test_group|(.+/)?testdata)\.yaml")
    return any(map(declaring.fullmatch, contents.names()))
