"""A folder that labjudge passes over, such as `include/`, is probably one that its author expects to be used."""

from collections.abc import Iterator

from labjudge.domain.messages import Message, say
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table
from labjudge.problems.solutions import SOLUTIONS

_ALWAYS_READ = ("sample", "secret", SOLUTIONS)
_FOR_STATEMENTS = (".png", ".jpg", ".jpeg", ".gif", ".tex")


def unused_folders(contents: Contents, manifest: Table) -> Iterator[Message]:
    """Only a note, as a folder of release 1.0.0 must still open."""
    files = (name for name in contents.sizes if "/" in name and not name.lower().endswith(_FOR_STATEMENTS))
    named = {text.replace("\\", "/").removeprefix("./").partition("/")[0].lower() for text in manifest.every_text()}
    for folder in sorted({name.partition("/")[0] for name in files}):
        if folder.lower() not in (*_ALWAYS_READ, *named):
            yield say("recipes.unused_folder", folder=folder, example=f'build.c.files = "{folder}"')
