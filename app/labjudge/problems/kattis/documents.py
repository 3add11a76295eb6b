"""A package's YAML files, and DOMjudge's `domjudge-problem.ini`, as tables of keys."""

import re
from collections.abc import Collection, Mapping

import yaml

from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.messages import Message, say
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import MAX_TEXT_BYTES, read_text
from labjudge.problems.files.tables import Table, nearest, plain

_NOTHING = ("", "~", "null")
_CONSTANT = re.compile(r"\{\{([A-Za-z_][\w.]*)\}\}")
_INI_PAIR = re.compile(r"""^[ \t]*([\w-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^;\n]*))""", re.MULTILINE)


class _Loader(yaml.BaseLoader):
    """Leaves every value as text, so that the argument `0.10` or the language `no` stays as it was written."""

    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        """Escapes can spell a zero byte or half a character, which no database stores. JSON writes emoji in halves."""
        text = super().construct_scalar(node).replace("\0", "\ufffd")
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        pairs = super().construct_mapping(node, deep=deep)
        return {key: value for key, value in pairs.items() if value not in _NOTHING or _is_quoted(node, key)}


def _is_quoted(node: yaml.MappingNode, key: object) -> bool:
    """`flags: ""` undoes what a parent group has set, while a bare `flags:` says nothing."""
    return any(name.value == key and value.style for name, value in node.value[:50])


def read_yaml(contents: Contents, name: str, constants: Mapping[str, str] | None = None) -> Table:
    """Empty if there is no such file."""
    if not (file := contents.file(name)):
        return Table(name, {})
    try:
        values = yaml.load(with_constants(read_text(contents, file), constants or {}), _Loader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        reason = str(getattr(error, "problem", None) or type(error).__name__)[:100]
        raise Refusal("kattis.not_yaml", file=file, line=mark.line + 1 if mark else 1, reason=reason) from None
    if values is None or values in _NOTHING:
        return Table(file, {})
    if not isinstance(values, dict):
        raise Refusal("kattis.not_a_map", file=file)
    _refuse_long_expansion(file, values)
    return Table(file, values)


def _refuse_long_expansion(file: str, values: object) -> None:
    """Aliases of aliases let a few lines stand for gigabytes, which whoever reads the values would walk through."""
    waiting, size = [values], 0
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            value = [*value, *value.values()]
        if isinstance(value, list):
            waiting += value
        size += len(value) if isinstance(value, str | list) else 0
        if size > MAX_TEXT_BYTES:
            raise TooLarge("kattis.aliases_too_long", file=file, limit=MAX_TEXT_BYTES)


def read_ini(contents: Contents, name: str) -> Table:
    file = contents.file(name)
    pairs = _INI_PAIR.findall(read_text(contents, file)) if file else []
    return Table(file or name, {key: value for key, *forms in pairs if (value := "".join(forms).strip())})


def with_constants(text: str, constants: Mapping[str, str]) -> str:
    if not constants:
        return text
    if sum(len(constants.get(name, "")) for name in _CONSTANT.findall(text)) > MAX_TEXT_BYTES:
        raise TooLarge("kattis.constants_too_long", limit=MAX_TEXT_BYTES)
    return _CONSTANT.sub(lambda found: constants.get(found[1], found[0]), text)


def check_keys(table: Table, decisive: Collection[str], harmless: Collection[str], notes: list[Message]) -> None:
    """Other judges add keys of their own, which are noted. One that looks like a slip in a decisive key is refused."""
    for key in table.unknown(*decisive, *harmless):
        if (close := nearest(plain(key), [*decisive, *harmless], cutoff=0.8)) in decisive:
            raise table.refusal(key, "problems.unknown_key", advice=say("problems.did_you_mean", nearest=close))
        notes.append(say("kattis.key_ignored", file=table.file, key=key[:80]))


def unsupported(file: str, feature: Message) -> Refusal:
    return Refusal("kattis.unsupported", file=file, feature=feature)
