"""Each language's checks, by its name."""

from collections.abc import Callable, Iterator

from labjudge.languages.defects import c_family, java, pascal, python
from labjudge.languages.defects.defect import Defect, Rerun

# In the order in which they are worth telling.
DEFECTS: dict[str, Callable[[Rerun], Iterator[Defect]]] = {
    "c": c_family.defects,
    "cpp": c_family.defects,
    "pascal": pascal.defects,
    "java": java.defects,
    "python": python.defects,
}
# The other languages collect their garbage, and check every index.
_MEMORY_ERROR: dict[str, Callable[[Rerun], Defect | None]] = {
    "c": c_family.memory_error,
    "cpp": c_family.memory_error,
    "pascal": pascal.memory_error,
}


def memory_error(rerun: Rerun) -> Defect | None:
    """This decides points, so it raises JudgeFailure where it cannot check."""
    find = _MEMORY_ERROR.get(rerun.source.language.name)
    return find(rerun) if find else None
