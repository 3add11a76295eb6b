"""The wheel, installed in an environment of its own and used from an empty folder."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]
SHIPPED = {
    "app": "",
    **{name: f"labjudge/_bundled/{name}/" for name in ("reference", "testcases", "kinds", "migrations")},
}


def install_wheel(folder):
    """Its dependencies are borrowed from this environment, through a path that leaves out the editable labjudge."""
    subprocess.run([sys.executable, "-m", "build", "-wn", "-o", folder, ROOT], capture_output=True, check=True)
    (wheel,) = folder.glob("*.whl")
    venv.create(folder / "env")
    pip = [sys.executable, "-m", "pip", "--python", folder / "env/bin/python"]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", wheel], capture_output=True, check=True)
    (packages,) = folder.glob("env/lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return wheel, folder / "env/bin/labjudge"


def test_the_wheel_holds_everything_grades_migrates_and_serves_its_pages(tmp_path):
    wheel, labjudge = install_wheel(tmp_path)
    wanted = {
        prefix + str(path.relative_to(ROOT / folder))
        for folder, prefix in SHIPPED.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert wanted - set(zipfile.ZipFile(wheel).namelist()) == set()

    elsewhere = {"cwd": tmp_path, "env": os.environ | {"LABJUDGE_DATA_DIR": str(tmp_path / "data")}, "text": True}
    where = [labjudge.with_name("python"), "-c", "import labjudge; print(labjudge.__file__)"]
    assert subprocess.check_output(where, **elsewhere).startswith(str(tmp_path))
    shutil.copy(ROOT / "reference/samotnik/accepted/beginner.pas", tmp_path)
    report = subprocess.check_output([labjudge, "grade", "samotnik", "beginner.pas", "--json"], **elsewhere)
    assert json.loads(report)["score"] == 100

    with subprocess.Popen([labjudge, "serve", "--port", "0"], stdout=subprocess.PIPE, **elsewhere) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            token = subprocess.check_output([labjudge, "token", "create", "admin"], **elsewhere).strip()
            with httpx.Client(base_url=url, trust_env=False, follow_redirects=True, timeout=120) as client:
                listed = client.get("/api/v1/courses/lab/assignments", headers={"Authorization": f"Bearer {token}"})
                assert {each["slug"] for each in listed.json()["items"]} == {"samotnik", "hanoi", "jigsaw"}
                page = client.get("/").raise_for_status().text
                client.get(re.search(r'href="([^"]+\.css[^"]*)"', page)[1]).raise_for_status()
        finally:
            server.terminate()


def test_every_library_that_the_source_imports_is_a_declared_dependency():
    def plain(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    declared = set(map(plain, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]))
    statement = re.compile(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)[\w.]* import )", re.MULTILINE)
    # What is in support/ runs in the sandbox, under the system's Python and with its packages.
    sources = [path for path in (ROOT / "app").rglob("*.py") if path.parent.name != "support"]
    text = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    imported = {plainly or partly for plainly, partly in statement.findall(text)} - sys.stdlib_module_names
    providers = packages_distributions()
    assert {name for name in imported - {"labjudge"} if declared.isdisjoint(map(plain, providers[name]))} == set()
