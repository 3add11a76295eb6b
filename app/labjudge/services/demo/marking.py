"""An assignment of the made-up class whose marking is under way."""

import random

from labjudge.db.database import Db
from labjudge.domain.messages import Lang, say
from labjudge.services.access import Actor, actor_of, find_user
from labjudge.services.scores.rubrics import NewCriterion, give_marks, set_rubric
from labjudge.services.site.site import FIRST_COURSE as COURSE
from labjudge.services.submissions.submissions import get_program
from labjudge.services.teaching.appeals import open_appeal
from labjudge.services.teaching.comments import add_comment
from labjudge.services.teaching.marking import students_to_mark

_WORTHS = {"names": 5, "structure": 10, "defence": 5}
_MARKED = 8
_COMMENTED = {"on_a_condition": ("if ",), "on_a_loop": ("for ", "while ")}


def begin_marking(db: Db, ta: Actor, slug: str, first: str, lang: Lang) -> None:
    """`first` is marked first, if they have handed anything in. Whoever is marked first appeals."""

    def words(key: str) -> str:
        return say(f"demo.{key}").render(lang)

    chance, worths = random.Random(1), {words(f"criterion_{key}"): worth for key, worth in _WORTHS.items()}
    set_rubric(db, ta, COURSE, slug, [NewCriterion(name, worth) for name, worth in worths.items()])
    students = sorted(students_to_mark(db, ta, COURSE, slug).items, key=lambda each: each.user != first)
    marked = [(each.user, each.submission) for each in students if each.submission][:_MARKED]
    for login, submission in marked:
        give_marks(db, ta, COURSE, slug, login, {name: worth - chance.randint(0, 2) for name, worth in worths.items()})
        program = get_program(db, ta, submission)
        lines = [line.lstrip() for line in program.files[program.main].split("\n")]
        for key, starts in _COMMENTED.items():
            fitting = [number for number, line in enumerate(lines, 1) if line.startswith(starts)]
            if fitting:
                add_comment(db, ta, submission, words(key), line=fitting[0])
    if marked:
        open_appeal(db, actor_of(db, find_user(db, marked[0][0])), COURSE, slug, words("appeal"))
