"""The one place for every setting's default, range and help text."""

from .capsule import CapsuleSettings
from .fields import SettingsError
from .retry import RetrySettings

__all__ = ["CapsuleSettings", "RetrySettings", "SettingsError"]
