"""Which folder is the problem: zipping and unzipping both tend to wrap it in another."""

from pathlib import Path

from labjudge.domain.errors import Refusal
from labjudge.problems.files.contents import MAX_DEPTH, is_litter

MANIFEST = "problem.toml"
MARK_FILES = (MANIFEST, "problem.yaml", "domjudge-problem.ini")


def problem_root(folder: Path, label: str) -> Path:
    """This folder, or the one problem in it. It looks no further, so a home folder is refused at once."""
    for _ in range(MAX_DEPTH):
        if _is_problem(folder):
            return folder
        inside = sorted(
            each for each in folder.iterdir() if not is_litter(each.name) and not each.is_symlink() and each.is_dir()
        )
        problems = list(filter(_is_problem, inside))
        if len(problems) > 1:
            raise Refusal("problems.several", name=label, count=len(problems), first=problems[0].name)
        if len(problems or inside) != 1:
            break
        folder = (problems or inside)[0]
    raise Refusal("problems.no_manifest", name=label)


def _is_problem(folder: Path) -> bool:
    """A Kattis package may have nothing but its tests."""
    try:
        names = {each.name.lower(): each for each in folder.iterdir()}
        if names.keys() & MARK_FILES:
            return True
        return "data" in names and any(each.name.lower() in ("sample", "secret") for each in names["data"].iterdir())
    except OSError:
        return False
