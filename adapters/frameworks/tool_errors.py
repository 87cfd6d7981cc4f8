"""Packs a failed tool call with the conversation that led to it."""

from collections.abc import Iterable

from ...core.settings import SettingsError
from ...core.wire.format import Call, Item
from ...core.wire.timeline import conversation_events
from ..embed.capsule_future import NO_CAPSULE, CapsuleFuture
from ..embed.defaults import CAPSULES
from ..embed.failure_capsules import FailureCapsules
from ..embed.joining import PACKED, FailureSession
from ..embed.scopes import enclosing_scopes
from ..embed.spans import ToolSpan


class ToolErrors:
    def __init__(self, capsules: FailureCapsules | None) -> None:
        if not isinstance(capsules, FailureCapsules | None):
            raise SettingsError(f"capsules must be FailureCapsules, got {type(capsules).__name__}")
        self._sessions = (capsules or CAPSULES)._sessions

    def pack(self, call: Call, error: BaseException, conversation: Iterable[Item]) -> CapsuleFuture:
        """Never raises, as long as `conversation` does its work only when it is read."""
        if PACKED.find(error):  # by a subagent's request or tool
            return NO_CAPSULE
        session = FailureSession(self._sessions, tuple(enclosing_scopes()))
        with session.recorder.lock:
            try:
                earlier = (item for item in conversation if not _is_same_call(item, call))
                session.record_conversation(conversation_events(earlier, session.turn))
            except Exception as fault:  # the call and its error are still worth a capsule
                session.recorder.context.warn_once("a conversation could not be read", fault)
            span = ToolSpan(session.recorder, call.name, call.arguments, call.call_id).start()
            span.finish(error)
            session.close()
        capsule = span.capsule
        if capsule is not NO_CAPSULE:
            PACKED.add(error, True)
        return capsule


def _is_same_call(item: Item, call: Call) -> bool:
    return isinstance(item, Call) and (item.call_id, item.name) == (call.call_id, call.name)
