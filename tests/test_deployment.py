import re
from pathlib import Path

import yaml

from labjudge.domain.settings import Settings
from labjudge.languages.registry import LANGUAGES

TOP = Path(__file__).parent.parent
DOCKERFILE = (TOP / "Dockerfile").read_text()
COMPOSE = (TOP / "docker-compose.yml").read_text()


def test_the_image_has_every_languages_packages_and_does_not_run_as_root():
    assert {package for language in LANGUAGES.values() for package in language.packages.split()} <= {
        *DOCKERFILE.split()
    }
    assert re.findall(r"^USER (\S+)", DOCKERFILE, re.MULTILINE) == ["10001"]


def test_by_default_there_is_one_unprivileged_container_and_no_password():
    services = yaml.safe_load(COMPOSE)["services"]
    assert [name for name, service in services.items() if "profiles" not in service] == ["labjudge"]
    for service in (services["labjudge"], services["worker"]):
        assert (service["cap_drop"], service.keys() & {"privileged", "cap_add", "user"}) == (["ALL"], set())
    passwords = [
        value for each in services.values() for name, value in each["environment"].items() if name.endswith("PASSWORD")
    ]
    assert set(passwords) == {"${POSTGRES_PASSWORD:-}"}


def test_the_manual_lists_every_setting():
    manual = "".join((TOP / f"docs/{page}.md").read_text() for page in ("operating", "limits", "campus"))
    assert [name for name in Settings.model_fields if f"`LABJUDGE_{name.upper()}`" not in manual] == []
