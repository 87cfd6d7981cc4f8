"""Fakes for every port. They need no pytest; `contracts` does. See docs/testing.md."""

from ..manual_clock import ManualClock
from .fake_git import FakeGit
from .memory_filesystem import MemoryFileSystem
from .memory_route_store import MemoryRouteStore
from .scripted_source import ScriptedEventSource

__all__ = ["FakeGit", "ManualClock", "MemoryFileSystem", "MemoryRouteStore", "ScriptedEventSource"]
