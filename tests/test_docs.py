"""The manual stays true to the product."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.promises.surface import commands

TOP = Path(__file__).parent.parent
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """As GitHub makes them."""
    found = tokens(page)
    headings = [found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    links = [link for token in tokens(page) if (link := token.attrGet("href") or token.attrGet("src"))]
    assert [link for link in links if "://" not in link and not leads_somewhere(link, page)] == []


@each_page
def test_every_option_that_is_shown_belongs_to_its_command(page):
    code = "\n".join(token.content for token in tokens(page) if token.type in ("fence", "code_inline"))
    unknown = []
    for name, command in commands():
        options = {option for parameter in command.params for option in (*parameter.opts, *parameter.secondary_opts)}
        for rest in re.findall(rf"{name} ([^\n#&|]*)", code):
            unknown += [f"{name} {word}" for word in rest.split() if word.startswith("--") and word not in options]
    assert unknown == []


def test_the_readme_lists_every_page():
    links = {token.attrGet("href") for token in tokens(PAGES[0])}
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in links] == []


def test_the_report_in_the_readme_is_what_its_command_prints():
    ((arguments, shown),) = re.findall(r"(?s)\$ labjudge (grade [^\n]*)\n(.*?)…", PAGES[0].read_text())
    command = [sys.executable, "-m", "labjudge", *arguments.split(), "--lang", "en"]
    printed = subprocess.run(command, cwd=TOP, capture_output=True, text=True, check=False).stdout
    assert printed.split()[: len(shown.split())] == shown.split()
