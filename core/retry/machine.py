"""The life of one model request that has failed: `step(request, input) -> (request, effects)`.

Rule ids are those of docs/spec/retry.md.
"""

from enum import StrEnum

from attrs import Factory, evolve, frozen

from ..failure import Failure
from ..lifecycle import Lifecycle, Move
from ..settings import RetrySettings
from .policy import Action, Bound, Decision, FailureCounts, Obstacle, decide
from .route import JitterState, RouteState, next_wait


class RequestPhase(StrEnum):
    IDLE = "idle"
    WAITING = "waiting"
    RESUBMITTED = "resubmitted"
    RECOVERED = "recovered"
    DECLINED = "declined"
    EXHAUSTED = "exhausted"
    ABORTED = "aborted"


@frozen
class Request:
    phase: RequestPhase = RequestPhase.IDLE
    retries: int = 0
    counts: FailureCounts = Factory(FailureCounts)
    first_failed_ms: float | None = None
    not_before_ms: float = 0  # the end of the provider's Retry-After
    due_ms: float = 0
    jitter: JitterState = Factory(JitterState)


@frozen
class Failed:
    failure: Failure
    now_ms: float
    settings: RetrySettings
    route: RouteState
    obstacle: Obstacle | None = None


@frozen
class Elapsed:
    now_ms: float


@frozen
class Released:
    """Another request on the route has succeeded."""

    now_ms: float
    offset_ms: float


@frozen
class Hurried:
    """The user has asked to retry now."""

    now_ms: float


@frozen
class Succeeded:
    pass


@frozen
class Aborted:
    """The caller cancelled, or the host is unloading or shutting down."""


@frozen
class Wait:
    """Announce retry number `retry`, then wait."""

    failure: Failure
    retry: int
    delay_ms: int
    limit: int | None
    reason: str


@frozen
class GiveUp:
    """Let the failure stand. Unless that is `binding`, an enclosing block may start over."""

    failure: Failure
    phase: RequestPhase
    reason: str
    binding: bool
    bound: Bound | None = None


@frozen
class SetTimer:
    due_ms: float


@frozen
class EndWait:
    resubmit: bool


Input = Failed | Elapsed | Released | Hurried | Succeeded | Aborted
Effect = Wait | GiveUp | SetTimer | EndWait


@frozen
class RequestFacts:
    """What the guards may ask."""

    action: Action | None = None
    due: bool = False
    releasable: bool = False
    hint_passed: bool = False


def policy_retries(facts: RequestFacts) -> bool:
    return facts.action is Action.RETRY


def bound_is_reached(facts: RequestFacts) -> bool:
    return facts.action is Action.EXHAUSTED


def wait_is_over(facts: RequestFacts) -> bool:
    return facts.due


def waits_on_an_outage(facts: RequestFacts) -> bool:
    return facts.releasable


def hint_has_passed(facts: RequestFacts) -> bool:
    return facts.hint_passed


_IN_FLIGHT = (RequestPhase.IDLE, RequestPhase.RESUBMITTED)

LIFECYCLE: Lifecycle[RequestPhase, RequestFacts] = Lifecycle(
    RequestPhase.IDLE,
    [
        Move("fail", _IN_FLIGHT, RequestPhase.WAITING, policy_retries),
        Move("fail", _IN_FLIGHT, RequestPhase.EXHAUSTED, bound_is_reached),
        Move("fail", _IN_FLIGHT, RequestPhase.DECLINED),
        Move(
            "release", (RequestPhase.WAITING,), RequestPhase.WAITING, waits_on_an_outage
        ),  # SHARE-3, SHARE-5
        Move("elapse", (RequestPhase.WAITING,), RequestPhase.RESUBMITTED, wait_is_over),
        Move("hurry", (RequestPhase.WAITING,), RequestPhase.RESUBMITTED, hint_has_passed),
        Move("hurry", (RequestPhase.WAITING,), RequestPhase.WAITING),  # RETRY-24
        Move("succeed", _IN_FLIGHT, RequestPhase.RECOVERED),
        Move(
            "abort", (*_IN_FLIGHT, RequestPhase.WAITING), RequestPhase.ABORTED
        ),  # RETRY-13, RETRY-14
    ],
)
LIVE_PHASES = frozenset(source for move in LIFECYCLE.moves for source in move.sources)


def step(request: Request, event: Input) -> tuple[Request, tuple[Effect, ...]]:
    """Every `Failed` gets one `Wait` or `GiveUp` (RETRY-12). An illegal move changes nothing."""
    match event:
        case Failed():
            return _fail(request, event)
        case Released(now_ms, offset_ms):
            facts = RequestFacts(releasable=request.jitter.releasable)
            if phase := LIFECYCLE.move(request.phase, "release", facts):
                # Never later than it was due (SHARE-2), nor before its Retry-After (RETRY-10).
                due_ms = min(request.due_ms, max(now_ms, request.not_before_ms) + offset_ms)
                return evolve(request, phase=phase, due_ms=due_ms), (SetTimer(due_ms),)
        case Elapsed(now_ms):
            facts = RequestFacts(due=now_ms >= request.due_ms)
            if phase := LIFECYCLE.move(request.phase, "elapse", facts):
                return evolve(request, phase=phase), (EndWait(resubmit=True),)
        case Hurried(now_ms):
            facts = RequestFacts(hint_passed=now_ms >= request.not_before_ms)
            if phase := LIFECYCLE.move(request.phase, "hurry", facts):
                due_ms = max(now_ms, request.not_before_ms)
                is_held = phase is RequestPhase.WAITING
                effect = SetTimer(due_ms) if is_held else EndWait(resubmit=True)
                return evolve(request, phase=phase, due_ms=due_ms), (effect,)
        case Succeeded():
            if phase := LIFECYCLE.move(request.phase, "succeed", RequestFacts()):
                return evolve(request, phase=phase), ()
        case Aborted():
            if phase := LIFECYCLE.move(request.phase, "abort", RequestFacts()):
                effects = (
                    (EndWait(resubmit=False),) if request.phase is RequestPhase.WAITING else ()
                )
                return evolve(request, phase=phase), effects
    return request, ()


def _fail(request: Request, event: Failed) -> tuple[Request, tuple[Effect, ...]]:
    failure, now_ms, retry = event.failure, event.now_ms, request.retries + 1
    counts = request.counts.including(failure, event.settings)
    first_ms = now_ms if request.first_failed_ms is None else request.first_failed_ms
    jitter, delay_ms = next_wait(
        request.jitter,
        event.route,
        failure,
        retry=retry,
        max_delay_ms=event.settings.max_delay_ms,
        now_ms=now_ms,
    )
    elapsed_ms = now_ms - first_ms + delay_ms
    if event.obstacle:  # RETRY-21
        decision = Decision(Action.DECLINED, f"{failure.code} {event.obstacle}")
    else:
        decision = decide(failure, event.settings, counts, retry=retry, elapsed_ms=elapsed_ms)
    phase = LIFECYCLE.move(request.phase, "fail", RequestFacts(action=decision.action))
    if phase is None:
        reason = f"{failure.code} came when the request was already {request.phase}"
        return request, (GiveUp(failure, request.phase, reason, binding=True),)
    if phase is not RequestPhase.WAITING:
        binding = event.obstacle is not Obstacle.OUTPUT_DELIVERED
        give_up = GiveUp(failure, phase, decision.reason, binding, decision.bound)
        return evolve(request, phase=phase), (give_up,)
    not_before_ms, due_ms = now_ms + (failure.retry_after_ms or 0), now_ms + delay_ms
    return Request(phase, retry, counts, first_ms, not_before_ms, due_ms, jitter), (
        Wait(failure, retry, delay_ms, decision.limit, decision.reason),
        SetTimer(due_ms),
    )
