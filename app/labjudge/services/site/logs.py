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
_SECRETS = re.compile(r"(?i)(bearer\s+|password=|://[^/\s:@]*:(?=\S*@))(?:\S+(?=@)|[^\s'\"]+)")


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
    return value if isinstance(value, int | float | None) else _SECRETS.sub(r"\1[hidden]", str(value))


def _word(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if re.search(r'[\s"]', str(value)) else str(value)
