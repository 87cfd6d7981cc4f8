"""What a capsule says about its failure. Every view renders this, and so does `diagnosis.md`.

Its texts are the user's and the model's, and each view escapes them for its own medium.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from ..caching import cached_property
from ..classify import refine
from ..codes import INCONCLUSIVE
from ..events import data_of, text_of
from ..failure import Failure
from ..json_codec import as_integer
from ..stack import ErrorInfo, StackTrace
from ..wording import counted, duration_in_words
from .advice import budget_advice, is_of_last_attempt, next_step
from .entries import GIT_INDEX, GIT_STATUS, GIT_WORKING_TREE, Entries, text_in
from .failed_requests import FailedRequest, failed_requests
from .git_evidence import problem_in
from .git_patch import FilePatch, file_patches
from .git_status import UNTRACKED, Change, changed_files, folded
from .records import GENERATOR, EvidenceSummary, Generator, RedactionReport, RetryHistory, Runtime
from .selection import failing_call, turn_request
from .tool_call import ToolCall, read_call
from .triggers import Kind, Trigger, error_line

NOT_HELD = "The capsule does not hold the content of these new files, which git does not track:"

_TRACKED_ROWS_PER_FOLDER, _NEW_ROWS_PER_FOLDER = 1000, 15
_REQUEST_IDS = 3
_MOST_FILE_PATCHES = 20_000
_GIT_READ_LATE = "Git was read at pack time, not when the failure happened."


@frozen(slots=False)
class CapsuleReport:
    """`events` end at the failure. `entries` supply what is only text, such as git's output.

    `damaged` names the entries that the manifest lists, and that are missing or cannot be parsed.
    `stray` names what the ZIP holds beside its entries.
    """

    failure: Trigger
    events: Sequence[Mapping[str, Any]]
    retries: RetryHistory
    stack: StackTrace | None
    runtime: Runtime
    evidence: EvidenceSummary
    entries: Entries
    generator: Generator = GENERATOR
    redactions: RedactionReport | None = None
    omitted_events: int = 0
    damaged: tuple[str, ...] = ()
    stray: tuple[str, ...] = ()

    @property
    def error(self) -> ErrorInfo:
        return self.failure.error or ErrorInfo()

    @property
    def headline(self) -> str:
        """Such as "Tool failed (TIMEOUT)"."""
        return self.failure.summary.partition(": ")[0] or self.failure.kind

    @property
    def error_line(self) -> str:
        """The one that says what failed. Unlike in the summary, it is whole."""
        return error_line(self.failure, self.stack)

    @property
    def place(self) -> str:
        """Such as "turn 1, step 2, event 19"."""
        failure = self.failure
        numbers = {"turn": failure.turn, "step": failure.step, "event": failure.event_seq}
        return ", ".join(f"{name} {n}" for name, n in numbers.items() if n is not None)

    @property
    def effective_error_code(self) -> str | None:
        """DSH's code for a model failure can mislead: an empty balance may come as RATE_LIMIT."""
        code, last = self.error.code, self.retries.attempts[-1:]
        if code is None or self.failure.kind is Kind.TOOL_ERROR:
            return code
        status = last[0].status if last and last[0].code == code else None
        refined = refine(Failure(code, self.error.message, status)).code
        # What was never retried was judged on more than the message, and found conclusive.
        was_retried = any(attempt.retry for attempt in self.retries.attempts[-2:])
        return code if refined == INCONCLUSIVE and not was_retried else refined

    @property
    def next_step(self) -> str | None:
        """None for a kind of failure that only a later version knows."""
        kind = self.failure.kind
        if kind not in list(Kind):
            return None
        if kind is Kind.TOOL_ERROR and is_of_last_attempt(self.failure, self.retries.attempts):
            kind = Kind.TURN_ERROR
        advice = next_step(kind, self.effective_error_code, self.error.message)
        return budget_advice(self.failure, self.retries.attempts) or advice

    @property
    def request(self) -> str | None:
        """What the user had asked for."""
        return text_of(data_of(turn_request(self.events, self.failure.turn))) or None

    @property
    def provider_facts(self) -> dict[str, str]:
        """What a provider's support asks for, as far as it is known."""
        target = self.runtime.target
        ids = [each.request_id for each in self.retries.attempts if each.request_id]
        facts = {
            "Route": target.route,
            "Model": target.model,
            "Endpoint": target.endpoint,
            "Client": target.client,
            "Request ids": " ".join(list(dict.fromkeys(ids))[-_REQUEST_IDS:]),
        }
        return {label: value for label, value in facts.items() if value}

    @property
    def omitted_events_note(self) -> str | None:
        if not self.omitted_events:
            return None
        return f"Events left out, as older or as bookkeeping: {self.omitted_events}."

    @cached_property
    def call(self) -> ToolCall | None:
        data = data_of(failing_call(self.failure.kind, reversed(self.events)))
        return read_call(data) if data else None

    @cached_property
    def failed_requests(self) -> list[FailedRequest]:
        steps = (as_integer(data_of(event).get("step")) for event in reversed(self.events))
        last_step = self.failure.step or next(filter(None, steps), None)
        return failed_requests(self.retries, last_step, self.failure.time)

    @property
    def attempts_note(self) -> str:
        """Such as "7 failed attempts of 2 requests cost 6 seconds."."""
        omitted, lost_ms = self.retries.omitted, sum(r.lost_ms for r in self.failed_requests)
        attempts = counted(len(self.retries.attempts) + omitted, "failed attempt")
        requests = counted(len(self.failed_requests), "request")
        if omitted:
            least = f"at least {requests} cost at least {duration_in_words(lost_ms)}"
            return f"{attempts} of {least}. {omitted} from the middle are not listed."
        cost = f" cost {duration_in_words(lost_ms)}" if lost_ms else ", with no wait"
        return f"{attempts} of {requests}{cost}."

    @property
    def has_git(self) -> bool:
        return GIT_STATUS in self.entries

    @property
    def git_caveat(self) -> str | None:
        if self.evidence.git_taken_at == "pack-time":
            return _GIT_READ_LATE
        seconds = self.evidence.git_within_s
        return f"Git was read up to {seconds} s after the failure." if seconds else None

    @property
    def changes_note(self) -> str | None:
        """For a list of changes that is empty, or that git could not finish."""
        if self.git_problem:
            return "Git failed, so changes may be missing here."
        return None if any(self.changes()) else "None."

    @property
    def git_problem(self) -> str | None:
        problems = (problem_in(self.text(n)) for n in (GIT_STATUS, GIT_WORKING_TREE, GIT_INDEX))
        return next(filter(None, problems), None)

    @cached_property
    def file_patches(self) -> dict[str, list[FilePatch] | None]:
        """By entry. None for one of too many files to take apart."""
        patches = {name: self.entries.get(name, b"") for name in (GIT_INDEX, GIT_WORKING_TREE)}
        return {
            name: None
            if patch.count(b"\ndiff --") > _MOST_FILE_PATCHES
            else [file for file in file_patches(patch) if file.header.startswith(b"diff --")]
            for name, patch in patches.items()
        }

    def changes(self) -> Iterator[Change]:
        return changed_files(self._status())

    def tracked_changes(self) -> list[Change]:
        """In brief: a crowded folder has one row."""
        changes = changed_files(folded(self._status(), _TRACKED_ROWS_PER_FOLDER))
        return [each for each in changes if each.state != UNTRACKED]

    def new_files(self) -> list[Change]:
        """In brief, those of which `NOT_HELD` speaks."""
        changes = changed_files(folded(self._status(), _NEW_ROWS_PER_FOLDER))
        return [each for each in changes if each.state == UNTRACKED]

    def _status(self) -> str:
        return self.text(GIT_STATUS).replace("\r\n", "\n")

    def text(self, name: str) -> str:
        return text_in(self.entries, name)
