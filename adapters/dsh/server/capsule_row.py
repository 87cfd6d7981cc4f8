"""The `failure-capsule` row: the relay as an event source, and what users are told."""

from collections.abc import Callable

from ....core.capsule import facts
from ....core.capsule.outcomes import Outcome, Status, WarningDeduplicator
from ....core.capsule.triggers import read_error
from ....core.printable import one_line
from ....core.settings import CapsuleSettings
from ....ports.outbound.clock import Clock
from ...runtime.folder_sizes import FolderSizes
from ...runtime.worker import Worker
from ...wiring import capsule_service, capsule_writer
from . import messages
from .capsule_index import CapsuleIndex, Question
from .capsule_list import capsules_message, capsules_text
from .private_values import PrivateValues
from .retry_row import Reasons

SessionMessage = (
    messages.SessionOpenedMessage
    | messages.Event
    | messages.AgentError
    | messages.SessionClosedMessage
)


def fact_of(message: SessionMessage) -> facts.Fact:
    match message:
        case messages.Event(session, event):
            return facts.EventSeen(session, facts.raw_event(event))
        case messages.SessionOpenedMessage(session, header, history, inherited):
            events = tuple(map(facts.raw_event, history))
            return facts.SessionOpened(session, header, events, inherited)
        case messages.AgentError(session, time, error, turn, step):
            return facts.AgentErrored(session, time, read_error(error), turn, step)
        case messages.SessionClosedMessage(session):
            return facts.SessionClosed(session)


class CapsuleRow:
    def __init__(
        self,
        clock: Clock,
        settings: CapsuleSettings,
        send: Callable[[messages.Outgoing], None],
        notify_user: Callable[[str], None],
        reasons: Reasons,
        private: PrivateValues,
    ) -> None:
        self._private, sizes = private, FolderSizes()
        self.service = capsule_service(
            clock,
            lambda: capsule_writer(secrets=private.secrets(), clock=clock, folder_sizes=sizes),
            settings,
            self._done,
            reasons.explain,
        )
        self._send = send
        self._notify_user = notify_user
        self._problems = WarningDeduplicator()
        self._index = CapsuleIndex()
        self._reader = Worker("lifeline-reader")  # a large page must delay no decision or capsule

    def follow(self, message: SessionMessage) -> None:
        if isinstance(message, messages.SessionOpenedMessage):
            self._index.opened(message)
        self.service.handle(fact_of(message))

    def describe_host(self, host: messages.HostDescribed) -> None:
        self._private.credentials_file = host.credentials_file
        self._index.notes.folder = host.notes_folder
        plugins = None if host.plugins is None else tuple(host.plugins)
        self.service.host = facts.Host(
            host.harness, host.harness_version, host.node_version, plugins, host.endpoints or {}
        )

    def answer(self, asked: Question) -> None:
        """A list waits for the capsules that are being written."""
        if isinstance(asked, messages.ReadCapsule):
            self._reader.add(lambda: self._send(self._reply(asked)))
        else:
            self._send_when_settled(lambda _: self._reply(asked))

    def checkpoint(self, id: int) -> None:
        self._send_when_settled(lambda whole: messages.Settled(id, whole))

    def _send_when_settled(self, reply: Callable[[bool], messages.Outgoing]) -> None:
        """On the reading thread, so that `settled` overtakes no earlier answer (PROTO-8)."""
        self.service.settled().add_done_callback(
            lambda settled: self._reader.add(lambda: self._send(reply(settled.result())))
        )

    def _reply(self, asked: Question) -> messages.Outgoing:
        try:
            found = self._index.find(asked, self.service.settings)
            match asked:
                case messages.ListCapsules():
                    return capsules_text(asked, found)
                case messages.DescribeCapsules():
                    return capsules_message(asked, found)
                case messages.ReadCapsule():
                    from .capsule_forms import content  # it would slow down every start

                    return content(asked, found, self._private)
        except Exception as error:  # anyone may have made the file, and a reply is owed
            return messages.Error(asked.id, str(error))

    def _done(self, outcome: Outcome) -> None:
        self._index.note(outcome)
        if problem := self._problems.warning_for(outcome):
            self._notify_user(f"warning: {one_line(problem)}")
        if outcome.status is Status.WRITTEN:
            trigger, path = outcome.trigger, str(outcome.path)
            self._notify_user(one_line(f"wrote {path}: {outcome.summary}"))
            self._send(
                messages.CapsuleWrittenMessage(
                    trigger.session_id, trigger.kind, trigger.event_seq, path, outcome.summary
                )
            )
