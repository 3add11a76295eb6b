import shutil

import pytest

from labjudge.domain.settings import Settings
from labjudge.services.site.site import open_site
from tests.promises.released_site import COURSE, RELEASED, as_its_ta, losses, lost, when_done


def test_a_changed_or_missing_value_is_noticed():
    found = lost({"a": [{"score": 1, "gone": 2, "message": "x"}]}, {"a": [{"score": 0, "message": "y", "new": 3}]}, "")
    assert list(found) == [".a[0].score was 1 and is 0", ".a[0].gone has gone"]


@pytest.mark.parametrize("release", ["1.0.0"])
def test_a_released_site_has_every_submission_and_score_and_its_problems_still_grade_alike(release, tmp_path):
    shutil.copytree(RELEASED / release / "data", tmp_path / "data")
    with open_site(Settings(data_dir=tmp_path / "data")) as database, as_its_ta(database) as call:
        assert losses(release, call) == []
        rejudge = when_done(call, f"rejudges/{call(f'{COURSE}/rejudges', 'POST', json={})['id']}")
        assert (rejudge["finished"], rejudge["errors"], rejudge["changed"]) == (7, 0, [])
