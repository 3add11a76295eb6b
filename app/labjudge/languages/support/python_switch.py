"""Chooses among a program's edits at run time: see Editor in editing/sites.py. Every name here has the prefix."""

import posix as labjudge_posix

labjudge_site = int(labjudge_posix.environ[b"LABJUDGE_SITE"])
labjudge_variant = int(labjudge_posix.environ[b"LABJUDGE_VARIANT"])
labjudge_limit = int(labjudge_posix.environ[b"LABJUDGE_STEPS"])
labjudge_steps = 0
labjudge_met: "set[int]" = set()


def labjudge_step(here: int) -> int:
    global labjudge_steps  # noqa: PLW0603
    labjudge_steps += 1
    if not labjudge_site:
        if here not in labjudge_met:
            labjudge_posix.write(2, b"@site %d\n" % here)
        if not labjudge_steps & (labjudge_steps - 1):
            labjudge_posix.write(2, b"@steps %d\n" % labjudge_steps)
        labjudge_met.add(here)
    if labjudge_steps > labjudge_limit:
        labjudge_posix._exit(99)
    return labjudge_variant if here == labjudge_site else 0
