import json
import shutil

import pytest

from labjudge.domain.settings import Settings
from labjudge.services.site.site import open_site
from tests.promises.released_site import COURSE, RELEASED, as_its_ta, when_done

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


def test_a_changed_or_missing_value_is_noticed():
    found = lost({"a": [{"score": 1, "gone": 2, "message": "x"}]}, {"a": [{"score": 0, "message": "y", "new": 3}]}, "")
    assert list(found) == [".a[0].score was 1 and is 0", ".a[0].gone has gone"]


@pytest.mark.parametrize("release", ["1.0.0"])
def test_a_released_site_has_every_submission_and_score_and_its_problems_still_grade_alike(release, tmp_path):
    shutil.copytree(RELEASED / release / "data", tmp_path / "data")
    answers = json.loads((RELEASED / release / "answers.json").read_text(encoding="utf-8"))
    with open_site(Settings(data_dir=tmp_path / "data")) as database, as_its_ta(database) as call:
        assert [loss for path, then in answers.items() for loss in lost(then, call(path), path)] == []
        rejudge = when_done(call, f"rejudges/{call(f'{COURSE}/rejudges', 'POST', json={})['id']}")
        assert (rejudge["finished"], rejudge["errors"], rejudge["changed"]) == (7, 0, [])
