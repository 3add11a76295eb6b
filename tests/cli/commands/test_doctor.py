import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from labjudge.cli.main import build
from labjudge.domain.errors import JudgeFailure
from labjudge.languages import checkup
from labjudge.languages.defects import launching
from labjudge.languages.registry import LANGUAGES

PYTHON = LANGUAGES["python"]


@pytest.fixture
def doctor(monkeypatch):
    def run(*options, language=PYTHON):
        monkeypatch.setattr(checkup, "LANGUAGES", {language.name: language})
        monkeypatch.setattr("labjudge.problems.unit_tests.checkup._EXAMPLES", {})
        return CliRunner().invoke(build("doctor"), ["doctor", *options], catch_exceptions=False)

    return run


def test_it_names_the_tier_what_it_does_not_guarantee_and_each_version(tier, doctor):
    result = doctor()
    assert result.exit_code == 0
    assert f"Sandbox tier: {tier}" in result.output
    assert ("whether a file exists" in result.output) == (tier == "inner")
    assert f"{PYTHON.toolchain().version} passed" in result.output


def test_a_missing_compiler_is_a_gap_with_the_command_that_mends_it(doctor):
    result = doctor("--json", language=replace(PYTHON, toolchain=lambda: None))
    finding = json.loads(result.output)["findings"][-1]
    assert (result.exit_code, finding["subject"], finding["state"]) == (0, "python", "gap")
    assert finding["command"].endswith("apt-get install python3")


def test_a_missing_valgrind_is_a_gap_and_working_sanitizers_are_seen_to_work(doctor, monkeypatch):
    monkeypatch.setattr(launching, "valgrind", lambda: None)
    result = doctor("--json", language=LANGUAGES["c"])
    findings = {finding["subject"]: finding for finding in json.loads(result.output)["findings"]}
    sanitizers, valgrind = findings["sanitizers"], findings["valgrind"]
    assert (result.exit_code, sanitizers["state"], valgrind["state"]) == (0, "ok", "gap")
    assert valgrind["command"].endswith("apt-get install valgrind")


def test_a_failing_self_test_is_broken(doctor):
    result = doctor("--lang", "pl", language=replace(PYTHON, self_test="print(0)"))
    assert result.exit_code == 3
    assert "AWARIA" in result.output


def test_a_host_with_no_sandbox_is_broken(doctor, monkeypatch):
    def no_sandbox():
        raise JudgeFailure("sandbox.no_landlock")

    monkeypatch.setattr(checkup, "host", no_sandbox)
    result = doctor()
    assert result.exit_code == 3
    assert "Landlock" in result.output


def test_a_sandbox_that_lets_files_be_read_is_broken(monkeypatch, open_folder):
    monkeypatch.setattr("tempfile.tempdir", str(open_folder))
    monkeypatch.setattr("labjudge.sandbox.sandbox.SYSTEM_FILES", (*checkup.SYSTEM_FILES, str(open_folder)))
    assert checkup._canary().state == "broken"


def test_data_inside_a_folder_that_programs_read_is_broken():
    assert [finding.state for finding in checkup._exposed([Path("/usr/lib/labjudge"), Path("/var/lib/labjudge")])] == [
        "broken"
    ]
