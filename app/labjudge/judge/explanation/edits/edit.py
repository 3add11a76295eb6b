"""One small change of one of the student's files."""

from dataclasses import dataclass, replace

from labjudge.languages.editing.sites import Rank, Role, Site
from labjudge.languages.source import Source


@dataclass(frozen=True, slots=True, eq=False)
class Edit:
    file: str
    site: Site
    start: int
    end: int
    text: str
    rank: Rank

    @property
    def needs_own_build(self) -> bool:
        return self.site.role is Role.FIXED

    def applied_to(self, source: Source) -> Source:
        text = source.files[self.file]
        return replace(source, files=source.files | {self.file: text[: self.start] + self.text + text[self.end :]})

    def variant(self, source: Source) -> str:
        """Its site, as edited."""
        text = source.files[self.file]
        return text[self.site.start : self.start] + self.text + text[self.end : self.site.end]

    def joined(self, earlier: "Edit", source: Source) -> "Edit":
        """This and one that lies before it in the same file, as one."""
        text = earlier.text + source.files[self.file][earlier.end : self.start] + self.text
        return replace(self, site=Site(Role.FIXED, earlier.start, self.end), start=earlier.start, text=text)

    def without(self, earlier: "Edit") -> "Edit | None":
        """The same change of the source as it was before an earlier edit. None if it changes what that one wrote."""
        if self.file != earlier.file or self.end <= earlier.start:
            return self
        if self.start < earlier.start + len(earlier.text):
            return None
        shift = earlier.end - earlier.start - len(earlier.text)
        return replace(self, start=self.start + shift, end=self.end + shift)
