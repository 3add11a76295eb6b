"""An upload as it is kept: its bytes, and the program that was chosen from them when it came."""

from dataclasses import dataclass, field

from labjudge.domain.encodings import Encodings
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.shapes import Shape, Shapes
from labjudge.languages.source import Source
from labjudge.languages.uploads import choose_in_upload


@dataclass(frozen=True, slots=True)
class Chosen:
    """A Source as plain data, so that no later change in how uploads are read reinterprets old work."""

    language: str
    main: str
    files: dict[str, str] = field(repr=False)
    notes: tuple[Message, ...] = ()
    shapes: dict[str, Shape] = field(default_factory=dict)
    """What its problem expected at the time."""

    @classmethod
    def of(cls, source: Source, shapes: Shapes | None = None) -> "Chosen":
        return cls(source.language.name, source.main, source.files, source.notes, dict(shapes or {}))


@dataclass(frozen=True, slots=True)
class Uploaded:
    file_name: str
    content: bytes = field(repr=False)
    allowed: tuple[str, ...] | None
    """The languages that its assignment took at the time of the upload."""
    encodings: Encodings = field(default_factory=Encodings)
    chosen: Chosen | None = None

    def source(self) -> Source:
        """Needs no compiler."""
        if (chosen := self.chosen) is None:
            return self.choose_again()
        return Source(self.file_name, LANGUAGES[chosen.language], chosen.files, chosen.main, chosen.notes, self.allowed)

    def source_for(self, shapes: Shapes) -> Source:
        """For a version of the problem that may expect other files, such as a Makefile that was passed over."""
        if self.chosen and self.chosen.shapes == shapes:
            return self.source()
        try:
            return self.choose_again(shapes)
        except Refusal:  # it was taken once, so it gets a verdict: the build says what is wrong with it
            return self.source()

    def choose_again(self, shapes: Shapes | None = None) -> Source:
        return choose_in_upload(self.file_name, self.content, self.allowed, self.encodings, shapes)
