"""A problem's statement as HTML that can do nothing but be read, and its limits as rows of a table."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

from labjudge.domain.bounded import TooCostly, bounded
from labjudge.domain.limits import Limits
from labjudge.languages.language import Language
from labjudge.web.pages.display.formulas import MATHML_ATTRIBUTES, formulas_plugin

_SECONDS = 3
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(formulas_plugin)
_EMBEDDED = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml)[;,]")
_BESIDE_THE_STATEMENT = re.compile(r"(?:\./)?((?:[\w%-][\w%. ()-]*/)*[\w%-][\w%. ()-]*)")
_OPENING_TITLE = re.compile(r"\A\s*<h1>.*?</h1>", re.DOTALL)
# A sample is a heading, then nothing but short labels, each with a block of text.
_STREAM = re.compile(r"\s*<p>[^<]{1,60}</p>\s*(?:<pre><code>[^<]*</code></pre>|<p><em>[^<]*</em></p>)")
_SAMPLE = re.compile(rf"(?<=</h[23]>)(?:{_STREAM.pattern}){{2,}}")
_KEPT: dict[str, Any] = {
    "tags": (nh3.ALLOWED_TAGS - {"area", "map", "nav", "header", "footer"}) | set(MATHML_ATTRIBUTES),
    "attributes": nh3.ALLOWED_ATTRIBUTES | MATHML_ATTRIBUTES,
    "clean_content_tags": {"script", "style", "title"},
    "url_schemes": {"http", "https", "mailto", "data"},
}


@dataclass(frozen=True, slots=True)
class LimitRow:
    languages: list[str]
    least_ms: int
    most_ms: int
    """Some tests may have more time than others."""


@lru_cache(maxsize=32)
def statement_html(media_type: str | None, text: str | None, pictures: str) -> Markup:
    """Markdown and HTML are rendered, without the title that the page already has.

    Any other text, and any that takes too long, is shown as it is. `pictures` is the address under which the
    problem's own pictures are served.
    """
    if not text:
        return Markup()
    if media_type in ("text/markdown", "text/html"):
        with suppress(TooCostly):
            return bounded(partial(_rendered, media_type, text, pictures), _SECONDS)
    return Markup('<pre class="typed">{}</pre>').format(text)


def _rendered(media_type: str, text: str, pictures: str) -> Markup:
    # Cleaned once to have regular markup to arrange, and again after that, so that arranging cannot let anything in.
    html = nh3.clean(_MARKDOWN.render(text) if media_type == "text/markdown" else text, **_KEPT)
    html = _SAMPLE.sub(_side_by_side, _OPENING_TITLE.sub("", html))
    classes = {"div": {"streams", "stream"}}
    return Markup(nh3.clean(html, allowed_classes=classes, attribute_filter=partial(_kept_value, pictures), **_KEPT))


def limit_rows(limits: list[Limits], languages: list[Language]) -> list[LimitRow]:
    """Processor time, in one row for all the languages that get the same."""
    alike: dict[tuple[int, int], list[str]] = {}
    for language in languages if limits else ():
        times = [language.allowance(each).cpu_ms for each in limits]
        alike.setdefault((min(times), max(times)), []).append(language.title)
    return [LimitRow(titles, *times) for times, titles in alike.items()]


def _side_by_side(sample: re.Match[str]) -> str:
    streams = "".join(f'<div class="stream">{stream}</div>' for stream in _STREAM.findall(sample[0]))
    return f'<div class="streams">{streams}</div>'


def _kept_value(pictures: str, element: str, attribute: str, value: str) -> str | None:
    """A picture comes with the problem, as pages load nothing from elsewhere. A link leads away from the site."""
    if attribute == "src":
        own = _BESIDE_THE_STATEMENT.fullmatch(value)
        if own and "%2e" not in value.lower():
            return pictures + own[1]
        return value if _EMBEDDED.match(value) else None
    return None if attribute in ("href", "cite") and not re.match("(?i)https?://|mailto:|#", value) else value
