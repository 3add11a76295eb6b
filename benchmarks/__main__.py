"""Run the named benchmarks, or all, and print a Markdown table. Exits 1 if a target is missed."""

import argparse
import os
import platform
import re
import subprocess
import sys
from pathlib import Path


def main() -> int:
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    found = {
        f"{module.stem}.{part}".rstrip("."): bool(parameters)
        for module in modules
        for part, parameters in re.findall(r"\ndef measure_?(\w*)\((.*)\) ->", module.read_text(encoding="utf-8"))
    }
    listed = ", ".join(f"{name}[=SIZE]" if sized else name for name, sized in found.items())
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {listed}")
    chosen = parser.parse_args().names or [name for name in found if "." not in name]
    if unknown := [name for name in chosen if name not in found and not found.get(re.sub(r"=\d+$", "", name))]:
        parser.error(f"{', '.join(unknown)}: choose among {listed}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | Measured | Baseline | Result | Target | |\n|---|---|---|---|---|---|", flush=True)
    # A process each, so that one benchmark's memory and threads do not weigh on the next.
    commands = ([sys.executable, "-c", f"import benchmarks.rows as r; r.report({name!r})"] for name in chosen)
    return max(subprocess.run(command, check=False).returncode != 0 for command in commands)


if __name__ == "__main__":
    sys.exit(int(main()))
