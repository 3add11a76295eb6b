"""A finished rejudge as JUnit cases and as a Markdown summary."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from labjudge.cli.output.junit import JunitCase, junit_xml
from labjudge.cli.output.markdown import plain, table
from labjudge.domain.messages import Lang, Message, say
from labjudge.domain.verdicts import Verdict

# GitHub takes 1 MiB of summary from a step. The JUnit file is never cut.
MAX_SUMMARY_ROWS = 300

Json = dict[str, Any]


class Outputs:
    def __init__(self, junit: Path | None, markdown: Path | None, lang: Lang) -> None:
        """Empties the files now: a wrong path is refused before any work, and no old result passes for a new one."""
        self._junit, self._markdown = junit, markdown
        self._lang: Lang = lang
        for path in filter(None, (junit, markdown)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"")

    def write(self, rejudge: Json, submissions: Sequence[Json]) -> None:
        summary = "\n\n".join(self._paragraphs(rejudge, submissions))
        self._save(rejudge["course"], [self._case(each) for each in submissions], summary)
        if sys.stdout.isatty():
            from rich.console import Console
            from rich.markdown import Markdown

            Console().print(Markdown(summary))
        else:
            print(summary)

    def write_failure(self, cause: Message) -> None:
        sentence = cause.render(self._lang)
        self._save("labjudge", [JunitCase("labjudge", "rejudge", outcome="error", message=sentence)], plain(sentence))

    def _save(self, title: str, cases: list[JunitCase], summary: str) -> None:
        if self._junit:
            self._junit.write_bytes(junit_xml(title, cases))
        if self._markdown:
            self._markdown.write_text(f"{summary}\n", encoding="utf-8")

    def _case(self, item: Json) -> JunitCase:
        suite, name, seconds = (
            item["assignment"],
            f"{item['user']} #{item['submission']} {item['filename']}",
            item["cpu_ms"] / 1000,
        )
        if item["outcome"] == "same":
            return JunitCase(suite, name, seconds)
        if item["outcome"] == "error":
            return JunitCase(suite, name, seconds, "error", item["failure"] or self._label(item["new_verdict"]))
        change = f"{self._grade(item, 'old')} → {self._grade(item, 'new')}"
        detail = f"{self._say('first_difference')}: {test}" if (test := self._first_difference(item)) else ""
        return JunitCase(suite, name, seconds, "failure", change, detail)

    def _paragraphs(self, rejudge: Json, submissions: Sequence[Json]) -> Iterator[str]:
        yield f"## {plain(self._say('rejudge_title', id=rejudge['id'], course=rejudge['course']))}"
        yield self._say("totals", **{name: rejudge[name] for name in ("total", "changes", "errors")})
        if rejudge["status"] == "applied":
            yield self._say("applied", id=rejudge["id"])
        elif rejudge["obstacle"]:
            yield plain(rejudge["obstacle"])
        elif rejudge["changes"] and rejudge["can_apply"]:
            yield self._say("not_applied", id=rejudge["id"])
        scores = [
            (
                *(each["user"], each["assignment"], self._points(each["old_score"])),
                self._points(each["new_score"]) + (f" ({self._say('overridden')})" if each["overridden"] else ""),
            )
            for each in rejudge["scores"]
        ]
        yield from self._table("scores", ("student", "assignment", "before", "after"), scores)
        changed = [
            (*self._whose(item), self._grade(item, "old"), self._grade(item, "new"), self._first_difference(item))
            for item in submissions
            if item["outcome"] == "changed"
        ]
        whose = ("submission", "student", "assignment")
        yield from self._table("changed", (*whose, "before", "after", "first_difference"), changed)
        # An older server does not list them.
        lost = [(*self._whose(note), " ".join(note["text"].split())[:300]) for note in rejudge.get("lost_notes", ())]
        yield from self._table("lost_notes", (*whose, "note"), lost)
        failed = [
            (*self._whose(item), (item["failure"] or "")[:300]) for item in submissions if item["outcome"] == "error"
        ]
        yield from self._table("judge_errors", (*whose, "cause"), failed)

    def _table(self, title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
        if rows:
            yield f"### {self._say(title)}"
            yield table([self._say(column) for column in columns], rows[:MAX_SUMMARY_ROWS])
        if len(rows) > MAX_SUMMARY_ROWS:
            yield self._say("more", count=len(rows) - MAX_SUMMARY_ROWS)

    def _whose(self, item: Json) -> tuple[str, str, str]:
        return str(item["submission"]), item["user"], item["assignment"]

    def _first_difference(self, item: Json) -> str:
        test = item["first_difference"]
        return (
            f"{test['name']}: {self._label(test['old_verdict'])} → {self._label(test['new_verdict'])}" if test else ""
        )

    def _grade(self, item: Json, side: str) -> str:
        label, score = self._label(item[f"{side}_verdict"]), item[f"{side}_score"]
        return label if score is None else f"{label} ({self._points(score)})"

    def _label(self, verdict: str | None) -> str:
        return Verdict(verdict).label.render(self._lang) if verdict else self._say("no_such_test")

    def _points(self, score: float | None) -> str:
        return "—" if score is None else self._say("points", score=float(score))

    def _say(self, key: str, /, **params: object) -> str:
        return say(f"remote.{key}", **params).render(self._lang)
