"""The settings of each DSH row, by the row's id."""

from collections.abc import Mapping
from typing import TypeVar

from .capsule import CapsuleSettings
from .retry import RetrySettings

Settings = TypeVar("Settings", RetrySettings, CapsuleSettings)

ROWS: Mapping[str, type[RetrySettings] | type[CapsuleSettings]] = {
    "reconnect": RetrySettings,
    "failure-capsule": CapsuleSettings,
}
