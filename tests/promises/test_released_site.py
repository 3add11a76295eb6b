import shutil

import pytest

from labjudge.db.tables import Base
from labjudge.domain.settings import Settings
from labjudge.services.site.site import open_site
from tests.promises.calling import COURSE, as_its_ta, when_done
from tests.promises.released_site import RELEASED, RELEASES, losses, lost, query

MAY_BE_EMPTY = {
    "jobs": "a recorded site is at rest; test_released_database.py queues an upload in it",
    "workers": "a worker's row goes when it stops",
    "sign_in_attempts": "they are kept for minutes",
}


def test_a_changed_or_missing_value_is_noticed():
    found = lost({"a": [{"score": 1, "gone": 2, "message": "x"}]}, {"a": [{"score": 0, "message": "y", "new": 3}]}, "")
    assert list(found) == [".a[0].score was 1 and is 0", ".a[0].gone has gone"]


def test_the_newest_recorded_site_has_a_row_in_every_table():
    recorded = {name for (name,) in query(RELEASES[-1], "SELECT name FROM sqlite_master WHERE type = 'table'")}
    filled = {name for name in recorded if query(RELEASES[-1], f"SELECT 1 FROM {name} LIMIT 1")}
    assert Base.metadata.tables.keys() - filled == MAY_BE_EMPTY.keys()


@pytest.mark.parametrize("release", RELEASES)
def test_a_recorded_site_holds_nothing_with_which_to_sign_in_or_to_sign(release):
    assert b"PRIVATE KEY" not in (RELEASED / release / "data/labjudge.db").read_bytes()
    assert query(release, "SELECT login FROM users WHERE password_hash IS NOT NULL") == []
    assert query(release, "SELECT id FROM credentials WHERE secret_hash NOT LIKE 'made-up-%'") == []


@pytest.mark.parametrize(("release", "submissions"), [*zip(RELEASES, (7, 9), strict=True)])
def test_a_released_site_has_every_submission_and_score_and_its_problems_still_grade_alike(
    release, submissions, tmp_path
):
    shutil.copytree(RELEASED / release / "data", tmp_path / "data")
    with open_site(Settings(data_dir=tmp_path / "data")) as database, as_its_ta(database) as call:
        assert losses(release, call) == []
        rejudge = when_done(call, f"rejudges/{call(f'{COURSE}/rejudges', 'POST', json={})['id']}")
        assert (rejudge["finished"], rejudge["errors"], rejudge["changed"]) == (submissions, 0, [])
