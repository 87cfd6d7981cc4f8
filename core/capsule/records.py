"""The JSON entries of a capsule, as types. Files spell the keys in camelCase.

`failure.json` is a `Trigger`, and `stack-trace.json` a `StackTrace`.
"""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import Factory, fields, frozen, resolve_types

from ..camel_json import camel_converter
from ..stack.error_info import ErrorInfo
from ..version import NAME, VERSION
from .attempts import FailedAttempt
from .evidence import Project
from .grouping import Fingerprint
from .target import Target
from .triggers import Trigger

SCHEMA_VERSION: Literal[1] = 1
GitTime = Literal["failure", "pack-time"]

_ERROR_FIELDS = ("name", "code", "message", "stack")
_CONVERTER = camel_converter()
_CONVERTER.register_unstructure_hook(
    ErrorInfo, lambda error: {name: getattr(error, name) for name in _ERROR_FIELDS}
)


def to_json(record: object) -> Any:
    return _CONVERTER.unstructure(record)


def stored_fields(kind: type) -> list[Any]:
    """Those that are in a capsule. An error's frames and causes have an entry of their own."""
    every = fields(resolve_types(kind))
    return [each for each in every if kind is not ErrorInfo or each.name in _ERROR_FIELDS]


@frozen
class RetryHistory:
    """`retries.json`. `omitted` counts attempts left out of the middle of a long turn."""

    attempts: tuple[FailedAttempt, ...]
    omitted: int


@frozen
class Runtime:
    """`runtime.json`. `target` is that of the session's latest model request."""

    harness: str | None
    harness_version: str | None
    node_version: str | None
    python_version: str
    os: str
    arch: str
    project: Project | None
    target: Target = Factory(Target)


@frozen
class RedactionReport:
    """`redaction-report.json`."""

    total: int
    by_rule: dict[str, int]


@frozen
class Generator:
    name: str
    version: str


GENERATOR = Generator(NAME, VERSION)


@frozen
class SessionSummary:
    id: str
    cwd: str | None
    event_count: int
    captured_event_count: int


@frozen
class EvidenceSummary:
    """`git_taken_at` is `pack-time` when the capsule was made from a log, after the failure.

    Otherwise git had been read `git_within_s` after it. `minimal` marks a copy with structure only.
    """

    git: bool
    plugins: bool
    stack_trace: bool
    git_taken_at: GitTime | None = None
    minimal: bool = False
    git_within_s: int | None = None


def seconds_within(ms: int) -> int:
    """Rounded up, to two digits: packing the same evidence twice should give the same bytes."""
    seconds = max(-(-ms // 1000), 1)
    unit: int = 10 ** max(len(str(seconds)) - 2, 0)
    return -(-seconds // unit) * unit


@frozen
class Manifest:
    """`manifest.json`. `files` names every entry; `sha256` covers all but the manifest itself."""

    schema_version: Literal[1]
    generator: Generator
    created_at: str
    trigger: Trigger
    session: SessionSummary
    evidence: EvidenceSummary
    redaction: RedactionReport
    files: tuple[str, ...]
    sha256: Mapping[str, str]
    fingerprint: Fingerprint | None = None
