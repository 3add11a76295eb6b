"""The keys of mistake groups. Notes are stored under them, so the way they are made must never change."""

import hashlib
import json
from dataclasses import asdict, replace

from labjudge.domain.messages import Message, say
from labjudge.domain.reports import Diagnosis, Explanation


def outputs_key(outputs_digest: str | None) -> str | None:
    return _key("outputs", outputs_digest) if outputs_digest else None


def is_outputs_key(key: str) -> bool:
    return key.startswith("outputs-")


def told_key(explanation: Explanation) -> str | None:
    """By what the student is told: the diagnosis, and the kind of the first finding.

    Being one change from right is no kind of mistake: programs that share nothing else would share a note.
    """
    explanation = explanation.without_line_to_change()
    parts = [_spelled(explanation.diagnosis)] if explanation.diagnosis else []
    if explanation.findings:
        return _key("finding", "\n".join([*parts, _as_json(explanation.findings[0].title)]))
    return _key("diagnosis", parts[0]) if parts else None


def told_title(explanation: Explanation) -> Message | None:
    """True of every explanation with the same key."""
    explanation = explanation.without_line_to_change()
    diagnosis = _in_general(explanation.diagnosis) if explanation.diagnosis else None
    finding = explanation.findings[0].title if explanation.findings else None
    return say("teaching.both", first=diagnosis, second=finding) if diagnosis and finding else diagnosis or finding


def _in_general(diagnosis: Diagnosis) -> Message:
    """The parameter `finding` quotes the checker on one output, as Hanoi's "Move 5 …" does."""
    message = diagnosis.message
    return replace(message, params={**message.params, "finding": ""}) if "finding" in message.params else message


def _spelled(diagnosis: Diagnosis) -> str:
    """A code that has only one message stands for it, as every code did in release 1.0.0."""
    message = _in_general(diagnosis)
    if message.code.partition(".")[2] == diagnosis.code and not message.params.keys() - {"finding"}:
        return diagnosis.code
    return _as_json(message)


def _as_json(message: Message) -> str:
    return json.dumps(asdict(message), sort_keys=True)


def _key(kind: str, value: str) -> str:
    return f"{kind}-{hashlib.sha256(value.encode()).hexdigest()[:16]}"
