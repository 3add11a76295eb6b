"""The results of `similar`, for a terminal and as one HTML file."""

import re

from labjudge.domain.messages import Lang, say
from labjudge.domain.text import printable
from labjudge.services.batch.alike import Alike, AlikePair
from labjudge.similarity.programs import Program

_MOST_SIDE_BY_SIDE = 200
_STYLES = ("tokens.css", "layout.css", "components.css", "report.css", "staff.css", "similarity.css")


def as_table(found: Alike, top: int, lang: Lang) -> str:
    rows = [(pair, _name(pair.a, lang), _name(pair.b, lang)) for pair in _listed(found, top)]
    first, second = max((len(a) for _, a, _ in rows), default=0), max((len(b) for _, _, b in rows), default=0)
    mark = say("similarity.stands_out").render(lang)
    lines = [
        f"{_percent(pair.similarity):>4}  {a:{first}}  {b:{second}}  {mark * pair.stands_out}" for pair, a, b in rows
    ]
    if len(rows) < len(found.pairs):
        lines.append(say("similarity.more_pairs", count=len(found.pairs) - len(rows)).render(lang))
    lines = [*(lines or [say("similarity.no_pairs").render(lang)]), ""]
    lines += [
        f"{say('similarity.cluster', count=len(each)).render(lang)}: {', '.join(each)}" for each in found.clusters
    ]
    usual = say(
        "similarity.spread_hint", usual=_percent(found.spread.usual), threshold=_percent(found.spread.threshold)
    )
    lines += [message.render(lang) for message in (*found.remarks, found.summary, usual, say("similarity.not_proof"))]
    return printable("\n".join(line.rstrip() for line in lines))


def as_html(found: Alike, folder: str, top: int, lang: Lang) -> bytes:
    # The web framework comes with these, and the table and the JSON need not wait for it.
    from markupsafe import Markup

    from labjudge.similarity.passages import bounded_passages
    from labjudge.web.pages.display.side_by_side import marked_files, spread_chart
    from labjudge.web.pages.rendering import STATIC, environment

    pairs, opened = _listed(found, top), []
    for pair in pairs[:_MOST_SIDE_BY_SIDE]:
        passages = bounded_passages(pair.a, pair.b, found.common)
        both = {"a": pair.a, "b": pair.b}
        sides = {side: marked_files(each.files, each.language, passages or [], side) for side, each in both.items()}
        opened.append((pair, passages, sides))
    sheets = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in _STYLES)
    styles = Markup(re.sub(r"@font-face \{[^}]*\}", "", sheets))
    context = {"found": found, "folder": folder, "pairs": pairs, "opened": opened, "styles": styles}
    template = environment(lang).get_template("similarity/report.html")
    return template.render(context, chart=spread_chart(found.spread)).encode(errors="backslashreplace")


def _listed(found: Alike, top: int) -> list[AlikePair]:
    return [pair for place, pair in enumerate(found.pairs) if place < top or pair.stands_out]


def _name(program: Program, lang: Lang) -> str:
    return say(f"similarity.named_{program.origin}", name=program.author).render(lang)


def _percent(similarity: float) -> str:
    return f"{int(100 * similarity)}%"
