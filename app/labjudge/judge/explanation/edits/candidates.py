"""Every small edit of a program, the likeliest first."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from labjudge.judge.explanation.edits.copies import Copies
from labjudge.judge.explanation.edits.edit import Edit
from labjudge.judge.explanation.edits.literals import Wanted, rewrites_of_literal
from labjudge.judge.explanation.edits.rewrites import rewrites_of
from labjudge.languages.editing.sites import Editor, Rank, Role, Site
from labjudge.languages.editing.tokens import Kind
from labjudge.languages.source import Source

MAX_SOURCE_CHARACTERS = 50_000
MAX_SITES = 2000
# A longer statement is a table of data, or no beginner's.
_MAX_TOKENS = 120

PlacedSite = tuple[str, Site]


def sites_of(source: Source, editor: Editor) -> list[PlacedSite]:
    """Each with its file. Only what the student handed in is in a source."""
    if sum(map(len, source.files.values())) > MAX_SOURCE_CHARACTERS:
        return []
    names = dict.fromkeys([source.main, *sorted(source.files)])
    own = [name for name in names if name.lower().endswith(source.language.extensions + source.language.companions)]
    try:
        sites = [(name, site) for name in own or [source.main] for site in editor.sites(source.files[name])]
    except RecursionError:
        return []
    return sites[:MAX_SITES]


def candidates(
    source: Source, editor: Editor, sites: Sequence[PlacedSite], reached: Collection[Site], wanted: Wanted
) -> list[Edit]:
    """Code that a failing run does not reach cannot mend it. Whether it reaches a FIXED site is not known."""
    copies = {
        name: Copies(text, [site for file, site in sites if file == name], editor)
        for name, text in source.files.items()
    }
    edits = [
        edit
        for file, site in sites
        if (site in reached or site.role is Role.FIXED) and len(site.tokens) <= _MAX_TOKENS
        for edit in _edits_at(source, file, site, copies[file], editor, wanted)
    ]
    return sorted(edits, key=_turn)


def twins(source: Source, edits: Sequence[Edit]) -> list[tuple[Edit, Edit]]:
    """One common mistake, made twice. The later edit comes first, so that it moves nothing of the other."""
    alike: dict[tuple[str, str, str], list[Edit]] = {}
    for edit in edits:
        if edit.rank is Rank.COMMON:
            alike.setdefault((edit.file, source.files[edit.file][edit.start : edit.end], edit.text), []).append(edit)
    kinds = [sorted(kind, key=lambda edit: -edit.start) for kind in sorted(alike.values(), key=len) if len(kind) <= 3]
    return [
        (later, earlier) for kind in kinds for later, earlier in combinations(kind, 2) if earlier.end <= later.start
    ]


def _turn(edit: Edit) -> tuple[int, int]:
    """An edit with a build of its own costs as much as dozens of others, so it waits for those of the next rank."""
    return edit.rank + edit.needs_own_build, edit.needs_own_build


def _edits_at(source: Source, file: str, site: Site, copies: Copies, editor: Editor, wanted: Wanted) -> Iterator[Edit]:
    text = source.files[file]
    rewrites = [*rewrites_of(text, site, editor), *copies.numbers_for(site), *copies.assignments_after(site)]
    for token in site.tokens:
        if token.kind is Kind.STRING:
            rewrites += rewrites_of_literal(site, token, wanted, editor)
    seen = {text[site.start : site.end]}
    for rewrite in sorted(rewrites, key=lambda rewrite: rewrite.rank):
        edit = Edit(file, site, *rewrite)
        variant = edit.variant(source)
        too_dear = edit.needs_own_build and site.tokens and edit.rank is Rank.RARE
        if variant not in seen and not too_dear and editor.well_formed(site, variant):
            seen.add(variant)
            yield edit
