"""What a student may read of a problem: its statement, pictures, starter files, limits and samples."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache

from labjudge.db.database import Database, Db
from labjudge.domain.encodings import decode
from labjudge.domain.errors import NotFound
from labjudge.domain.limits import KIB, Limits
from labjudge.domain.messages import Lang
from labjudge.domain.text import Excerpt, excerpt, printable
from labjudge.problems.problem import Problem, Statement, Test
from labjudge.services.access import Actor, member_assignment
from labjudge.services.assignments.versions import open_version
from labjudge.services.names import shown

SAMPLE_BYTES = 16 * KIB


@dataclass(frozen=True, slots=True)
class Sample:
    name: str
    args: tuple[str, ...]
    input: Excerpt
    files: dict[str, Excerpt]
    answer: Excerpt
    output_files: dict[str, Excerpt] = field(default_factory=dict)
    session: Excerpt | None = None
    """Where prompts are ignored: the reference at a terminal."""
    dialogue: Excerpt | None = None
    """With an interactor. `input` and `answer` are then empty."""


@dataclass(frozen=True, slots=True)
class StatementView:
    media_type: str | None
    """None if the problem has no statement."""
    text: str | None
    """Markdown, or HTML that has not been made safe. None for a PDF."""
    limits: list[Limits]
    """Each that some test has, before a language's allowance."""
    samples: list[Sample]
    downloads: list[str]
    """Starter files and headers, each under its language, as `c/gcd.h`."""


def get_statement(
    db: Db, actor: Actor, course: str, slug: str, lang: Lang = "en", *, with_tex: bool = False
) -> StatementView:
    """`with_tex` leaves formulas as TeX, for a reader that can set them."""
    assignment = member_assignment(db, actor, course, slug)
    db.let_go()
    return _statement(
        db.database, assignment.version_digest, tuple(assignment.problem_settings.items()), lang, with_tex
    )


@lru_cache(maxsize=64)
def _statement(
    database: Database, digest: str, settings: tuple[tuple[str, str], ...], lang: Lang, with_tex: bool
) -> StatementView:
    """A version never changes, and a whole class reads it."""
    with database.session() as db, closing(open_version(db, digest, dict(settings))) as problem:
        statement = problem.statement(lang)
        samples = [_sample(problem, test) for test in problem.tests if test.sample]
    return StatementView(
        media_type=statement.media_type if statement else None,
        text=_text(statement, with_tex) if statement else None,
        limits=list(dict.fromkeys(test.limits for test in problem.tests)),
        samples=samples,
        downloads=list(problem.downloads),
    )


def _text(statement: Statement, with_tex: bool) -> str | None:
    if not statement.media_type.startswith("text/"):
        return None
    return printable(statement.with_tex if with_tex and statement.with_tex else decode(statement.content).text)


def statement_file(db: Db, actor: Actor, course: str, slug: str, lang: Lang = "en") -> Statement:
    with _problem(db, actor, course, slug) as problem:
        if statement := problem.statement(lang):
            return statement
    raise NotFound("assignments.no_statement")


def statement_picture(db: Db, actor: Actor, course: str, slug: str, name: str) -> Statement:
    with _problem(db, actor, course, slug) as problem:
        if picture := problem.picture(name):
            return picture
    raise NotFound("assignments.no_picture", name=shown(name))


def statement_download(db: Db, actor: Actor, course: str, slug: str, name: str) -> bytes:
    with _problem(db, actor, course, slug) as problem:
        if read := problem.downloads.get(name):
            return read()
    raise NotFound("assignments.no_download", name=shown(name))


def _problem(db: Db, actor: Actor, course: str, slug: str) -> closing[Problem]:
    assignment = member_assignment(db, actor, course, slug)
    return closing(open_version(db, assignment.version_digest, assignment.problem_settings))


def _sample(problem: Problem, test: Test) -> Sample:
    case = test.case()
    files = {name: excerpt(content, SAMPLE_BYTES) for name, content in case.files}
    answer = problem.answers.to(test)
    written = {name: excerpt(content, SAMPLE_BYTES) for name, content in answer.files}
    if answer.dialogue is not None:
        nothing = excerpt(b"")
        return Sample(test.name, case.args, nothing, files, nothing, dialogue=excerpt(answer.dialogue, SAMPLE_BYTES))
    given, printed = excerpt(case.stdin, SAMPLE_BYTES), excerpt(answer.stdout, SAMPLE_BYTES)
    session = None if answer.session is None else excerpt(answer.session, SAMPLE_BYTES)
    return Sample(test.name, case.args, given, files, printed, written, session)
