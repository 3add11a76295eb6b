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
# These decide points, so each raises JudgeFailure where it cannot check. The other languages collect their garbage.
MEMORY_ERROR: dict[str, Callable[[Rerun], Defect | None]] = {
    "c": c_family.memory_error,
    "cpp": c_family.memory_error,
    "pascal": pascal.memory_error,
}
