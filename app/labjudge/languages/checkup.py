"""What `labjudge doctor` finds: whether this host can grade, what it does not guarantee, and how to mend each gap."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Message, say
from labjudge.languages.accelerators import eagerly
from labjudge.languages.c_family.c import C
from labjudge.languages.compiling import compile_source
from labjudge.languages.defects.self_test import sanitizers_work, valgrind_works
from labjudge.languages.language import Language
from labjudge.languages.recipe import Recipe
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.self_test import self_test
from labjudge.languages.source import Source
from labjudge.sandbox.namespaces import find_bubblewrap
from labjudge.sandbox.sandbox import Sandbox
from labjudge.sandbox.tiers import SYSTEM_FILES, Host, Tier, host

# Each kernel setting that forbids user namespaces, the value with which it does, and the value that allows them.
_NAMESPACE_SWITCHES = (("kernel.unprivileged_userns_clone", "0", "1"), ("user.max_user_namespaces", "0", "15000"))
_APPARMOR_SWITCH = "kernel.apparmor_restrict_unprivileged_userns"
_APPARMOR_PROFILE = "abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    """`sandbox`, `files`, `sanitizers`, `valgrind` or a language's name."""
    state: Literal["ok", "gap", "broken"]
    """With a gap, grades are still right. With anything broken, they cannot be given or trusted."""
    message: Message
    advice: tuple[Message, ...] = ()
    command: str | None = None
    """Mends it."""


def examine(private: Sequence[Path]) -> Iterator[Finding]:
    """`private` are folders that no submission may read. Makes the accelerators too, so that no student waits."""
    try:
        found = host()
        yield _tier(found)
        yield _canary()
    except JudgeFailure as failure:
        yield Finding(
            "sandbox",
            "broken",
            failure.message,
            (say("checkup.needs"),),
            install_command("gcc libc6-dev libseccomp2 bubblewrap"),
        )
        return
    if not found.landlock:
        yield Finding("sandbox", "gap", say("checkup.no_landlock"), (say("checkup.enable_landlock"),))
    yield from _exposed(private)
    for language in LANGUAGES.values():
        yield _language(language)
    if C.name in LANGUAGES and C.available():
        yield from _checks()


def _tier(found: Host) -> Finding:
    if found.tier is Tier.NAMESPACES:
        return Finding(
            "sandbox", "ok", say("checkup.namespaces", landlock=found.landlock), (say("checkup.never_promised"),)
        )
    advice = [
        say("checkup.why_inner", reason=found.why_no_namespaces),
        say("checkup.inner_limits"),
        say("checkup.never_promised"),
    ]
    command = _allow_namespaces()
    advice += [] if command else [say("checkup.in_a_container")]
    return Finding("sandbox", "gap", say("checkup.inner", landlock=found.landlock), tuple(advice), command)


def _allow_namespaces() -> str | None:
    if os.environ.get("LABJUDGE_SANDBOX", "").strip().lower() == Tier.INNER:
        return "unset LABJUDGE_SANDBOX"
    if not find_bubblewrap():
        return install_command("bubblewrap")
    if Path("/.dockerenv").exists() or Path("/run/.containerenv").exists():
        return None
    if _kernel_setting(_APPARMOR_SWITCH) == "1":
        profile = "/etc/apparmor.d/labjudge-bwrap"
        return f"echo '{_APPARMOR_PROFILE}' | {_sudo()}tee {profile} && {_sudo()}apparmor_parser -r {profile}"
    mending = (
        f"{_sudo()}sysctl -w {name}={on}" for name, off, on in _NAMESPACE_SWITCHES if _kernel_setting(name) == off
    )
    return next(mending, None)


def _kernel_setting(name: str) -> str | None:
    try:
        return Path("/proc/sys", *name.split(".")).read_text().strip()
    except OSError:
        return None


def _canary() -> Finding:
    """The same command is given a file in its working folder too, so that a failure to run cannot pass for safety."""
    with tempfile.NamedTemporaryFile(prefix="labjudge-canary-") as canary, Sandbox(files={"own": b"own"}) as box:
        os.fchmod(canary.fileno(), 0o644)
        os.write(canary.fileno(), b"canary")
        read = box.run(["/bin/cat", "own", canary.name], Limits(cpu_ms=5000)).stdout
    if read == b"own":
        return Finding("files", "ok", say("checkup.contained"))
    return Finding("files", "broken", say("checkup.not_contained"))


def _exposed(private: Sequence[Path]) -> Iterator[Finding]:
    toolchains = filter(None, (language.toolchain() for language in LANGUAGES.values()))
    readable = [*SYSTEM_FILES, *(path for toolchain in toolchains for path in toolchain.readable)]
    for folder in private:
        if root := next((root for root in readable if folder.resolve().is_relative_to(Path(root).resolve())), None):
            yield Finding("files", "broken", say("checkup.exposed", folder=str(folder), root=root))


def _language(language: Language) -> Finding:
    if not language.available():
        missing = say("checkup.missing", language=language.title, tool=language.tool)
        return Finding(language.name, "gap", missing, command=install_command(language.packages))
    try:
        with eagerly():
            return Finding(
                language.name, "ok", say("checkup.works", language=language.title, version=self_test(language))
            )
    except JudgeFailure as failure:
        return Finding(
            language.name, "broken", failure.message, command=install_command(f"--reinstall {language.packages}")
        )


def _checks() -> Iterator[Finding]:
    """Each tool is tried on what it is there for."""
    for tool, packages, works in (
        ("sanitizers", "libasan8 libubsan1", sanitizers_work),
        ("valgrind", "valgrind", valgrind_works),
        ("make", "make", _make_works),
    ):
        if works():
            yield Finding(tool, "ok", say(f"checkup.{tool}"))
        else:
            yield Finding(tool, "gap", say(f"checkup.no_{tool}"), command=install_command(packages))


def _make_works() -> bool:
    c = LANGUAGES["c"]
    project = Source("project", c, {"main.c": "int main(void) { return 0; }\n", "Makefile": "main: main.c\n"}, "main.c")
    try:
        return compile_source(project, Recipe(make="main")).program is not None
    except JudgeFailure:
        return False


def install_command(packages: str) -> str:
    return f"{_sudo()}apt-get install {packages}"


def _sudo() -> str:
    return "" if os.geteuid() == 0 else "sudo "
