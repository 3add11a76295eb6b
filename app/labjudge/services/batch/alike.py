"""The alike programs in a folder of hand-ins, with no database."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labjudge.domain.encodings import decode
from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.messages import Lang, Message, say, verbatim
from labjudge.languages.names import tidy
from labjudge.languages.registry import is_source_name
from labjudge.languages.shapes import Shapes
from labjudge.problems.problem import Problem
from labjudge.services.batch.hand_ins import hand_ins
from labjudge.similarity.comparing import compare
from labjudge.similarity.programs import Origin, Program, solutions_of, teachers_files
from labjudge.similarity.spread import Spread, clusters
from labjudge.similarity.tokens import MAX_TOKENS


@dataclass(frozen=True, slots=True)
class AlikePair:
    a: Program
    b: Program
    similarity: float
    stands_out: bool


@dataclass(frozen=True, slots=True)
class Alike:
    programs: int
    pairs: list[AlikePair]
    spread: Spread
    common: list[int]
    unreadable: dict[str, Message]
    cut: list[str]

    @property
    def clusters(self) -> list[list[str]]:
        among_class = (pair for pair in self.pairs if pair.stands_out and pair.b.origin is Origin.CLASS)
        return clusters((pair.a.author, pair.b.author) for pair in among_class)

    @property
    def summary(self) -> Message:
        return say("similarity.summary", programs=self.programs, count=sum(pair.stands_out for pair in self.pairs))

    @property
    def remarks(self) -> list[Message]:
        left_out = [say("similarity.unreadable", name=name, reason=why) for name, why in self.unreadable.items()]
        return left_out + ([say("similarity.cut", limit=MAX_TOKENS, names=self.cut)] if self.cut else [])

    def as_data(self, lang: Lang) -> dict[str, Any]:
        pairs = [
            {"a": pair.a.author, "b": pair.b.author, "similarity": pair.similarity}
            | {"stands_out": pair.stands_out, "b_is": pair.b.origin}
            for pair in self.pairs
        ]
        spread = {"bands": self.spread.bands, "usual": self.spread.usual, "threshold": self.spread.threshold}
        unreadable = {name: why.render(lang) for name, why in self.unreadable.items()}
        about_class = {"programs": self.programs, "spread": spread, "unreadable": unreadable, "cut": self.cut}
        return {"pairs": pairs, "clusters": self.clusters, **about_class}


def find_alike(
    folder: Path,
    *,
    problem: Problem | None = None,
    starters: Sequence[Path] = (),
    earlier: Sequence[Path] = (),
    ignoring: Collection[Path] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Alike:
    given = [text for path in starters for text in _sources_at(path)] + (teachers_files(problem) if problem else [])
    shapes = problem.task.shapes if problem else None
    programs, unreadable = _read(folder, Origin.CLASS, shapes, [*ignoring, *starters, *earlier])
    class_size = len(programs)
    for year in earlier:
        more, more_unreadable = _read(year, Origin.EARLIER, shapes, ignoring)
        programs += more
        unreadable |= {f"{tidy(str(year))}/{name}": why for name, why in more_unreadable.items()}
    programs += solutions_of(problem) if problem else []
    if not class_size or len(programs) < 2:
        raise Refusal("similarity.too_few", name=tidy(str(folder)))
    compared = compare(programs, given, progress)
    pairs = [
        AlikePair(
            programs[pair.first], programs[pair.second], pair.similarity, compared.spread.stands_out(pair.similarity)
        )
        for pair in compared.pairs
    ]
    cut = [programs[position].author for position in compared.cut]
    return Alike(class_size, pairs, compared.spread, compared.common, unreadable, cut)


def _read(
    folder: Path, origin: Origin, shapes: Shapes | None, ignoring: Collection[Path]
) -> tuple[list[Program], dict[str, Message]]:
    programs, unreadable = [], {}
    with hand_ins(folder, ignoring=ignoring) as found:
        for hand_in in found:
            try:
                source = hand_in.choose(shapes)
                programs.append(Program(hand_in.student, source.language.name, source.files, origin))
            except Refusal as refusal:
                unreadable[hand_in.student] = refusal.message
            except OSError as error:
                unreadable[hand_in.student] = verbatim(f"{error.strerror}.")
    return programs, unreadable


def _sources_at(path: Path) -> list[str]:
    files = [path] if path.is_file() else [each for each in path.rglob("*") if is_source_name(each.name)]
    if not files:
        raise NotFound("similarity.no_starter", name=tidy(str(path)))
    return [decode(file.read_bytes()).text for file in files if file.is_file()]
