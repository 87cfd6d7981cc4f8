"""What the capsule service relies on in an `EventSource`."""

import pytest

from ....core.capsule.facts import EventSeen, Fact, RawEvent, SessionClosed, SessionOpened
from ....core.json_codec import loads
from ....ports.outbound.event_source import EventSource
from ...embed.failure_capsules import FailureCapsules
from .. import FakeGit, ManualClock, MemoryFileSystem


class EventSourceContract:
    """Needs the fixture `source`: one that ends, and tells of at least one failure."""

    @pytest.fixture
    def facts(self, source: EventSource) -> list[Fact]:
        return list(source.facts())

    def test_it_gives_facts(self, facts: list[Fact]) -> None:
        assert facts
        assert all(isinstance(fact, Fact) and isinstance(fact.session, str) for fact in facts)

    def test_a_session_is_open_for_all_that_is_told_of_it(self, facts: list[Fact]) -> None:
        open_sessions = set()
        for fact in facts:
            if isinstance(fact, SessionOpened):
                open_sessions.add(fact.session)
            assert fact.session in open_sessions
            if isinstance(fact, SessionClosed):
                open_sessions.remove(fact.session)

    def test_an_event_agrees_with_its_json(self, facts: list[Fact]) -> None:
        for _, event in _events(facts):
            value = loads(event.json)
            assert (value["seq"], value["type"]) == (event.seq, event.type)

    def test_a_number_names_one_event_of_its_session(self, facts: list[Fact]) -> None:
        types: dict[tuple[str, int], str] = {}
        for session, event in _events(facts):
            assert types.setdefault((session, event.seq), event.type) == event.type

    def test_its_failures_become_capsules(self, source: EventSource) -> None:
        files = MemoryFileSystem()
        with FailureCapsules(clock=ManualClock(), files=files, git=FakeGit()) as capsules:
            capsules.consume(source)
        assert capsules.paths


def _events(facts: list[Fact]) -> list[tuple[str, RawEvent]]:
    events = []
    for fact in facts:
        if isinstance(fact, SessionOpened):
            events += [(fact.session, event) for event in fact.history]
        elif isinstance(fact, EventSeen):
            events.append((fact.session, fact.event))
    return events
