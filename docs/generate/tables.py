"""Markdown from the machines' tables, the settings classes and the message types."""

import json
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any

from dsh_lifeline.core.capsule import machine as capsule_machine
from dsh_lifeline.core.capsule import stall
from dsh_lifeline.core.lifecycle import Lifecycle, Move
from dsh_lifeline.core.naming import camel_case
from dsh_lifeline.core.pacing import learning
from dsh_lifeline.core.retry import machine as retry_machine
from dsh_lifeline.core.settings.fields import described
from dsh_lifeline.core.settings.rows import ROWS

from .schemas import HOST_MESSAGES, PROGRAM_MESSAGES, schema_of


def all_blocks() -> dict[str, str]:
    return {
        "retry-machine": _machine(retry_machine.LIFECYCLE),
        "capsule-machine": _machine(capsule_machine.LIFECYCLE),
        "pace-machine": _machine(learning.LIFECYCLE),
        "stall-machine": _machine(stall.LIFECYCLE),
        "host-messages": _messages(HOST_MESSAGES),
        "program-messages": _messages(PROGRAM_MESSAGES),
        **{f"{row}-settings": _settings(kind) for row, kind in ROWS.items()},
    }


def _machine(lifecycle: Lifecycle[Any, Any]) -> str:
    def node(phase: StrEnum) -> str:
        return phase.name.lower()

    def label(move: Move[Any, Any]) -> str:
        return move.trigger + (f", if {_guard(move)}" if move.guard else "")

    lines = [
        *(
            f'state "{phase}" as {node(phase)}'
            for phase in lifecycle.phases
            if phase != node(phase)
        ),
        f"[*] --> {node(lifecycle.initial)}",
        *(
            f"{node(source)} --> {node(move.target)}: {label(move)}"
            for move in lifecycle.moves
            for source in move.sources
        ),
    ]
    diagram = "\n    ".join(["stateDiagram-v2", *lines])
    rows = [
        (f"`{move.trigger}`", ", ".join(move.sources), _guard(move), move.target)
        for move in lifecycle.moves
    ]
    return f"```mermaid\n{diagram}\n```\n\n{_table(('Input', 'From', 'If', 'To'), rows)}"


def _guard(move: Move[Any, Any]) -> str:
    return move.guard.__name__.replace("_", " ") if move.guard else ""


def _settings(kind: type) -> str:
    rows = [
        (
            f"`{camel_case(name)}`",
            "unset" if default is None else f"`{json.dumps(default)}`",
            setting.allowed,
            setting.help,
        )
        for name, default, setting in described(kind)
    ]
    return _table(("Key", "Default", "Allowed", "Meaning"), rows)


def _messages(messages: Mapping[str, type]) -> str:
    def row(name: str, schema: Mapping[str, Any]) -> tuple[str, ...]:
        keys = [f"`{key}`" + "?" * (key not in schema["required"]) for key in schema["properties"]]
        return f"`{name}`", " ".join(keys), schema.get("description", "")

    rows = [row(name, schema_of(kind)) for name, kind in messages.items()]
    return _table(("`type`", "Fields", "Meaning"), rows)


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(head), "|---" * len(head) + "|", *map(line, rows)])
