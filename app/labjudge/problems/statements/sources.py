"""The files from which a statement is made."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from labjudge.problems.files.contents import Contents

SAMPLE_LABELS = ("statement.input", "statement.output")


@dataclass(frozen=True, slots=True)
class Sources:
    contents: Contents
    statements: Mapping[str, str]
    """The file for each language."""
    outputs: Mapping[str, str] = field(default_factory=dict)
    """For a sample, the file to show as its output."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """For a sample, a file to show in place of its input."""
    constants: Mapping[str, str] = field(default_factory=dict)
    labels: tuple[str, str | None] = SAMPLE_LABELS
    """The codes of what a sample's input and its answer are called. With None, no answer is shown."""
    dialogues: tuple[bytes, ...] | None = None
    """Shown in place of the samples."""
