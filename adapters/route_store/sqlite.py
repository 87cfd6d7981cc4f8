"""A `RouteStore` in a file, for the processes of one host."""

import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from ...ports.outbound.route_store import Change, Numbers
from ..fork_guard import no_fork

_BUSY_S = 1.0
_POLL_S = 0.02
_MTIME_SETTLES_NS = 2 * 10**9  # two writes can get one timestamp

_TABLE = """CREATE TABLE IF NOT EXISTS dsh_lifeline_routes (
    route TEXT, name TEXT, value REAL, expires_ms REAL, PRIMARY KEY (route, name))"""
_UPSERT = """INSERT INTO dsh_lifeline_routes VALUES (?, ?, ?, 0)
    ON CONFLICT (route, name) DO UPDATE SET value = {}"""


class SqliteRouteStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._read_at_ns = 0
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._connection() as database:
            database.execute(_TABLE)
        self._known = self.read_all()

    def now_ms(self) -> float:
        return time.time() * 1000

    def update(self, route: str, change: Change) -> Numbers:
        merges = {
            "excluded.value": change.put,
            "max(value, excluded.value)": change.at_least,
            "value + excluded.value": change.add,
        }
        with self._connection() as database:
            database.execute("BEGIN IMMEDIATE")
            now_ms = self.now_ms()
            database.execute("DELETE FROM dsh_lifeline_routes WHERE expires_ms <= ?", [now_ms])
            for merge, numbers in merges.items():
                database.executemany(_UPSERT.format(merge), [(route, *n) for n in numbers.items()])
            rows = database.execute(
                "UPDATE dsh_lifeline_routes SET expires_ms = ? WHERE route = ?",
                [now_ms + change.expires_in_ms, route],
            ).execute("SELECT name, value FROM dsh_lifeline_routes WHERE route = ?", [route])
            return dict(rows)

    def read_all(self) -> Mapping[str, Numbers]:
        routes: dict[str, dict[str, float]] = {}
        with self._connection() as database:
            live = "SELECT route, name, value FROM dsh_lifeline_routes WHERE expires_ms > ?"
            for route, name, value in database.execute(live, [self.now_ms()]):
                routes.setdefault(route, {})[name] = value
        return routes

    def news(self, timeout_s: float) -> Mapping[str, Numbers]:
        deadline = time.monotonic() + timeout_s
        while True:
            time.sleep(_POLL_S)
            if self._path.stat().st_mtime_ns + _MTIME_SETTLES_NS > self._read_at_ns:
                self._read_at_ns = time.time_ns()
                before, self._known = self._known, self.read_all()
                if changed := {r: n for r, n in self._known.items() if n != before.get(r)}:
                    return changed
            if time.monotonic() >= deadline:
                return {}

    def close(self) -> None:
        """It keeps no connection."""

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Each is short, since SQLite's locks break in a child that inherits one."""
        with no_fork(), closing(sqlite3.connect(self._path, _BUSY_S)) as database, database:
            database.execute("PRAGMA synchronous = OFF")  # nothing here need outlive a power cut
            yield database
