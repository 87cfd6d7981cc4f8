"""Reads the vector files, and writes out their loops and defaults."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from importlib.resources import files
from typing import Any

from attrs import Factory, evolve, frozen

Json = dict[str, Any]

_VARIABLE = re.compile(r"\$\{(\w+)\}")


@frozen
class Step:
    """Some input, and everything that the program must say in return, in any order."""

    send: tuple[Json | str, ...] = ()
    end: bool = False
    expect: tuple[Json, ...] = ()
    distinct: Mapping[str, int] = Factory(dict)
    later: bool = False


@frozen
class Vector:
    name: str
    rules: tuple[str, ...]
    steps: tuple[Step, ...]
    files: Mapping[str, str] = Factory(dict)


def load_vectors() -> list[Vector]:
    folder = files(__package__) / "vectors"
    return [
        vector
        for path in sorted(folder.iterdir(), key=lambda each: each.name)
        if path.name.endswith(".json")
        for vector in _read_vectors(json.loads(path.read_bytes()))
    ]


def only_for(chosen: Collection[str], vectors: list[Vector]) -> list[Vector]:
    """The vectors of some rules or families of rules, each naming only those."""

    def names(rule: str) -> set[str]:
        return {rule, rule.partition("-")[0]}

    known = (names(rule) for vector in vectors for rule in vector.rules)
    if unknown := set(chosen).difference(*known):
        raise ValueError(f"no vector checks {', '.join(sorted(unknown))}")
    return [
        evolve(vector, rules=rules)
        for vector in vectors
        if (rules := tuple(rule for rule in vector.rules if names(rule).intersection(chosen)))
    ]


def _read_vectors(document: Json) -> Iterator[Vector]:
    defaults = document.get("defaults", {})
    for vector in document["vectors"]:
        configuring = [
            {
                "send": {"type": "configure", "row": row, "settings": settings},
                "expect": [{"type": "configured"}],
            }
            for row, settings in vector.get("settings", {}).items()
        ]
        written = [*configuring, *document.get("setup", ()), *vector["steps"]]
        steps = tuple(_step(each, defaults) for each in _unrolled(written))
        yield Vector(vector["name"], tuple(vector["rules"]), steps, vector.get("files", {}))


def filled(value: Any, variables: Mapping[str, Any]) -> Any:
    """`value` with each `${name}` replaced. A string that is only that takes the value's type."""
    if isinstance(value, dict):
        return {filled(key, variables): filled(item, variables) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [filled(item, variables) for item in value]
    if not isinstance(value, str):
        return value
    if whole := _VARIABLE.fullmatch(value):
        return variables.get(whole[1], value)
    return _VARIABLE.sub(lambda found: str(variables.get(found[1], found[0])), value)


def _unrolled(steps: list[Json]) -> Iterator[Json]:
    for step in steps:
        if "steps" not in step:
            yield step
            continue
        columns = step.get("each", {})
        rows = zip(*columns.values(), strict=True) if columns else [()] * step["repeat"]
        for number, row in enumerate(rows, 1):
            variables = {"n": number, **dict(zip(columns, row, strict=True))}
            yield from _unrolled(filled(step["steps"], variables))


def _step(written: Json, defaults: Json) -> Step:
    send, expect = written.get("send", []), written.get("expect", [])
    if "advance" in written:
        send = {"type": "advance", "ms": written["advance"], "hold": written.get("hold", False)}
        expect = [*expect, {"type": "done"}]
    messages = tuple(
        each if isinstance(each, str) else _with_defaults(each, defaults)
        for each in (send if isinstance(send, list) else [send])
    )
    end, later = written.get("end", False), written.get("later", False)
    return Step(messages, end, tuple(expect), written.get("distinct", {}), later)


def _with_defaults(message: Json, defaults: Json) -> Json:
    return {"type": message["type"], **_merged(defaults.get(message["type"]), message)}


def _merged(default: Any, value: Any) -> Any:
    if not (isinstance(default, dict) and isinstance(value, dict)):
        return value
    return {**default, **{key: _merged(default.get(key), item) for key, item in value.items()}}
