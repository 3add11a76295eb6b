"""One line for each event, on standard error: JSON for a program to read, or `key=value` in a terminal."""

import json
import logging
import re
import sys
from datetime import UTC, datetime

from labjudge.domain.settings import Settings
from labjudge.domain.text import printable

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}
_QUIET = ("alembic", "httpx", "httpcore", "multipart", "python_multipart", "sqlalchemy", "psycopg", "uvicorn.access")
# Nothing here logs a secret on purpose. This catches one that a library quotes in an error.
# An error may quote a user's text too, so the search for an `@` is bounded.
_SECRETS = re.compile(r"(?i)(bearer\s+|password=|://[^/\s:@]*:(?=\S{0,2000}@))(?:\S{1,2000}(?=@)|[^\s'\"]+)")
_LONGEST_VALUE = 32_000


def configure_logs(settings: Settings) -> None:
    handler = logging.StreamHandler(sys.stderr)
    as_text = settings.log_format == "text" or (settings.log_format == "auto" and sys.stderr.isatty())
    handler.setFormatter(TextFormatter() if as_text else JsonFormatter())
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    for name in _QUIET:  # at lower levels these log addresses, parameters or bodies
        logging.getLogger(name).setLevel(logging.WARNING)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self.fields(record))

    def fields(self, record: logging.LogRecord) -> dict[str, object]:
        fields: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD},
        }
        if record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        return {name: _safe(value) for name, value in fields.items()}


class TextFormatter(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = self.fields(record)
        del fields["time"], fields["logger"]
        traceback = fields.pop("traceback", None)
        head = f"{self.formatTime(record, '%H:%M:%S')} {fields.pop('level'):<7} {fields.pop('event')}"
        line = " ".join([head, *(f"{name}={_word(value)}" for name, value in fields.items())])
        return printable(f"{line}\n{traceback}" if traceback else line)


def _safe(value: object) -> object:
    if isinstance(value, int | float | None):
        return value
    text, half = str(value), _LONGEST_VALUE // 2
    if len(text) > _LONGEST_VALUE:  # cut between lines, as half a secret would not be recognised
        text = "\n".join([*text[:half].split("\n")[:-1], "[…]", *text[-half:].split("\n")[1:]])
    return _SECRETS.sub(r"\1[hidden]", text)


def _word(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if re.search(r'[\s"]', str(value)) else str(value)
