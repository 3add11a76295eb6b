"""An upload as it is kept: its bytes, and the program that was chosen from them when it came."""

from dataclasses import dataclass, field

from labjudge.domain.encodings import Encodings
from labjudge.domain.messages import Message
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.source import Source
from labjudge.languages.uploads import choose_in_upload


@dataclass(frozen=True, slots=True)
class Chosen:
    """A Source as plain data, so that no later change in how uploads are read reinterprets old work."""

    language: str
    main: str
    files: dict[str, str] = field(repr=False)
    notes: tuple[Message, ...] = ()

    @classmethod
    def of(cls, source: Source) -> "Chosen":
        return cls(source.language.name, source.main, source.files, source.notes)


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

    def choose_again(self) -> Source:
        return choose_in_upload(self.file_name, self.content, self.allowed, self.encodings)
