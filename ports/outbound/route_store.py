"""The port through which processes share what they know of their routes."""

from collections.abc import Mapping
from typing import Protocol

from attrs import Factory, frozen

Numbers = Mapping[str, float]


@frozen
class Change:
    """Of one route's numbers, applied in this order. A number that is missing counts as 0.

    The numbers are dropped `expires_in_ms` after their latest change.
    """

    put: Numbers = Factory(dict)
    at_least: Numbers = Factory(dict)
    add: Numbers = Factory(dict)
    announce: bool = False
    expires_in_ms: int = 600_000


class RouteStore(Protocol):
    """Named numbers for each route. One thread may `update` while another waits for `news`.

    Any method may raise, and none may take more than a few seconds.
    """

    def now_ms(self) -> float:
        """The time that all members agree on."""

    def update(self, route: str, change: Change) -> Numbers:
        """Apply and announce `change` in one atomic step, and give all of the route's numbers."""

    def read_all(self) -> Mapping[str, Numbers]: ...

    def news(self, timeout_s: float) -> Mapping[str, Numbers]:
        """The routes with a change that was announced since the last call, or since the opening.

        It waits up to `timeout_s` for one. It may give other routes as well.
        """

    def close(self) -> None: ...
