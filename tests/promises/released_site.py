"""Small sites of made-up people, each as one release stored it, with what that release's API answered.

`python -m tests.promises.released_site` records one with this version. Do that for each release that changes what is
stored, add it to `RELEASES`, and never change one that was released.
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from labjudge import __version__
from labjudge.domain.settings import Settings
from labjudge.services.site.site import open_site
from tests.promises.calling import as_its_ta
from tests.promises.made_up_course import set_up, teach

RELEASED = Path(__file__).with_name("released")
RELEASES = ["1.0.0", "1.1.0"]
# The catalogues' wording may improve.
WORDING = {"message", "caption", "remarks"}


def lost(then, now, place):
    """What a release answered and this one does not. New fields are no loss."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            if key not in now or (key in WORDING and bool(then[key]) != bool(now[key])):
                yield f"{place}.{key} has gone"
            elif key not in WORDING:
                yield from lost(then[key], now[key], f"{place}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for at, pair in enumerate(zip(then, now, strict=True)):
            yield from lost(*pair, f"{place}[{at}]")
    elif then != now:
        yield f"{place} was {then!r} and is {now!r}"


def losses(release, call):
    answers = json.loads((RELEASED / release / "answers.json").read_text(encoding="utf-8"))
    return [loss for path, then in answers.items() for loss in lost(then, call(path), path)]


def query(release, sql):
    address = (RELEASED / release / "data/labjudge.db").as_uri()
    with closing(sqlite3.connect(f"{address}?immutable=1", uri=True)) as recorded:
        return recorded.execute(sql).fetchall()


def record(target):
    with tempfile.TemporaryDirectory() as folder, open_site(Settings(data_dir=Path(folder, "data"))) as database:
        with database.session() as db:
            set_up(db, Path(folder))
            with as_its_ta(database) as call:
                answers = {question: call(question) for question in teach(call, db)}
        (target / "data").mkdir(parents=True)
        with closing(sqlite3.connect(Path(folder, "data/labjudge.db"), isolation_level=None)) as live:
            live.execute("UPDATE credentials SET secret_hash = 'made-up-' || id")
            live.execute("UPDATE runs SET worker = 'made-up'")
            live.execute("VACUUM INTO ?", [str(target / "data/labjudge.db")])
    lines = (f"{json.dumps(path)}: {json.dumps(answer, ensure_ascii=False)}" for path, answer in answers.items())
    (target / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    record(RELEASED / __version__)
