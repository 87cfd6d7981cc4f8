"""Reads DSH patch files: YAML lists that insert rows and override them by id."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from attrs import frozen

from ...core.json_codec import as_object, as_text

ORIGINAL_PLUGINS = ("dsh-reconnect", "dsh-failure-capsule")
MAX_BYTES = 4 * 2**20


@frozen
class Expression:
    """A `!!js` value, which only DSH can evaluate."""

    source: str


class _Loader(yaml.SafeLoader):
    """YAML 1.2, as DSH reads it: `yes` and `1:30` are text, `1e3` is a number, `010` is ten."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                problem = f"the key {key.value!r} is repeated"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping


def _integer(_: _Loader, node: yaml.Node) -> int:
    return int(node.value, 10 if node.value.lstrip("+-").isdigit() else 0)


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?([0-9]+|0b[01]+|0o[0-7]+|0x[0-9a-fA-F]+)",
    "float": r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|\.(inf|Inf|INF|nan|NaN|NAN))",
}.items():
    _resolver = f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z")
    _Loader.yaml_implicit_resolvers.setdefault(None, []).append(_resolver)
_Loader.add_constructor("tag:yaml.org,2002:int", _integer)
_Loader.add_constructor("tag:yaml.org,2002:js", lambda _, node: Expression(str(node.value)))


def read_yaml(path: Path) -> Any:
    """Raises `ValueError` with the file, the line and the cause."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES} bytes")
    try:
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None


def overrides(patch: object) -> Iterator[Mapping[str, Any]]:
    return (entry for entry in _entries(patch) if "insert" not in entry)


def inserted_rows(patch: object) -> Iterator[Mapping[str, Any]]:
    """Also the rows inside inserted groups."""
    rows = [row for entry in _entries(patch) for row in _entries(entry.get("insert"))]
    seen = set()  # YAML aliases can make a group hold itself
    while rows:
        row = rows.pop(0)
        if id(row) not in seen:
            seen.add(id(row))
            rows += _entries(row.get("config"))
            yield row


def original_plugin(module_name: object) -> str | None:
    """The original plugin that a package name, scoped or not, or a path belongs to."""
    parts = (as_text(module_name) or "").replace("\\", "/").split("/")
    return next((name for name in ORIGINAL_PLUGINS if name in parts), None)


def _entries(value: object) -> list[Mapping[str, Any]]:
    return [as_object(entry) for entry in value] if isinstance(value, list) else []
