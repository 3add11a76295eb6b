"""A name that a zip garbles must not fail the program that includes or imports it."""

from collections.abc import Mapping, Sequence

from labjudge.domain.encodings import Decoded
from labjudge.domain.errors import Refusal
from labjudge.languages.names import split_extension


def refuse_misread_names(name: str, files: Mapping[str, Decoded], possible: Mapping[str, Sequence[str]]) -> None:
    """Where the other files mention a file or a folder only under a spelling that it was not read in."""
    for path, spellings in possible.items():
        if misread := [pair for spelling in spellings for pair in _differing_parts(path, spelling)]:
            others = "\n".join(file.text for other, file in files.items() if other != path)
            for read, meant in misread:
                if meant in others and read not in others:
                    raise Refusal("upload.misread_name", name=name, read=read, meant=meant)


def _differing_parts(path: str, spelling: str) -> list[tuple[str, str]]:
    """From the end, as `spelling` may still begin with a wrapping folder."""
    read, meant = (reversed(split_extension(each)[0].split("/")) for each in (path, spelling))
    return [(one, other) for one, other in zip(read, meant, strict=False) if one != other and not other.isascii()]
