import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Topics with fixtures of their own put them in tests/fixtures/.
pytest_plugins = [f"tests.fixtures.{path.stem}" for path in sorted(Path(__file__).parent.glob("fixtures/[a-z]*.py"))]

QUICK = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("seeded", derandomize=True, max_examples=60, **QUICK)
settings.register_profile("long", derandomize=False, max_examples=20_000, **QUICK)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(scope="session", autouse=True)
def apart_from_the_users_site(tmp_path_factory):
    """No test touches the data or the server of whoever runs it. The cache is shared, as it only saves time."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("LABJUDGE_") and name != "LABJUDGE_CACHE_DIR"]:
            patch.delenv(name)
        patch.setenv("LABJUDGE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.setenv("LABJUDGE_LANG", "en")
        yield


@pytest.fixture(params=["namespaces", "inner"])
def tier(request, monkeypatch):
    monkeypatch.setenv("LABJUDGE_SANDBOX", request.param)
    return request.param


def pytest_collection_finish():
    """As `labjudge serve` does, or each full collection would walk every module and every test."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of a test's name: an archive holds the time at which it was made, and parallel workers that
    collect different names run nothing."""
    return argname if isinstance(val, bytes) else None
