"""`labjudge doctor`."""

import itertools
import json
from typing import Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.domain.messages import say
from labjudge.domain.text import printable

EXIT_BROKEN = 3


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    lang: LangOption = None,
) -> None:
    """Test the sandbox, each language, pytest, JUnit and any single sign-on, and say how to mend what is missing.

    Exits with 0 if it can grade, even with gaps, and with 3 if something is broken.

    Example: labjudge doctor
    """
    from labjudge.domain.paths import cache_dir
    from labjudge.domain.settings import read_settings
    from labjudge.languages.checkup import examine
    from labjudge.problems.unit_tests.checkup import with_frameworks

    spoken = chosen_language()
    findings = []
    settings = read_settings()
    examined = with_frameworks(examine([settings.data_dir, cache_dir("builds").parent]))
    if settings.oidc_issuer:
        from labjudge.services.campus.oidc.checkup import examine_sign_on

        examined = itertools.chain(examined, examine_sign_on(settings))
    for finding in examined:
        message, *advice = (printable(words.render(spoken)) for words in (finding.message, *finding.advice))
        findings.append(
            {
                "subject": finding.subject,
                "state": finding.state,
                "message": message,
                "advice": advice,
                "command": finding.command,
            }
        )
        if not as_json:
            mend = [say("checkup.mend", command=finding.command).render(spoken)] if finding.command else []
            print(
                f"{say(f'checkup.{finding.state}').render(spoken):8}{message}",
                *advice,
                *mend,
                sep="\n" + " " * 8,
                flush=True,
            )
    broken = any(finding["state"] == "broken" for finding in findings)
    if as_json:
        print(json.dumps({"ok": not broken, "findings": findings}))
    raise typer.Exit(EXIT_BROKEN if broken else 0)
