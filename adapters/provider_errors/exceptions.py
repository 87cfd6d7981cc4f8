"""Finds the model failure in an exception, a wrapper around one, or a group."""

from collections.abc import Iterator

from ...core.failure import Failure
from ...core.retry.classes import FailureClass, class_of
from .endings import ending_of
from .lineage import class_names, underlying
from .model_failure import ModelFailure
from .network import is_bad_url, is_mistake, is_network_error, network_failure
from .responses import carried_failure, classify_response, has_error_status

_MAX_EXCEPTIONS = 1000
_GRAVITY = {
    FailureClass.UNKNOWN: 1,
    FailureClass.INCONCLUSIVE: 2,
    FailureClass.QUOTA: 3,
    FailureClass.PERMANENT: 4,
}


def classify(exception: BaseException) -> Failure | None:
    """The model failure behind `exception`, or None if it is something else, such as a bug."""
    try:
        failures = []
        for member, wrapper in members(exception):
            failure = _classify_one(member)
            if failure is None and wrapper and not _is_never_a_failure(member):
                # A client may raise its own error from one of parsing the provider's.
                failure = carried_failure(wrapper)
            if failure is None:
                return None  # retrying would hide it
            failures.append(failure)
        return max(failures, key=_gravity, default=None)
    except Exception:  # a foreign exception's properties can raise anything
        return None


def was_given_up_by_a_transport(exception: BaseException) -> bool:
    """For good, by an HTTP client of ours, whichever `Reconnect` that has."""
    endings = (ending_of(link) for each, _ in members(exception) for link in underlying(each))
    return any(ending and ending.is_binding for ending in endings)


def members(exception: BaseException) -> Iterator[tuple[BaseException, BaseException | None]]:
    """`exception` without its groups and wrappers, each with the nearest wrapper, if it has one.

    Only `raise ... from` makes a wrapper: an implicit context is how a bug in an error handler
    looks.
    """
    pending: list[tuple[BaseException, BaseException | None]] = [(exception, None)]
    seen: set[int] = set()
    while pending and len(seen) < _MAX_EXCEPTIONS:
        current, wrapper = pending.pop()
        if id(current) in seen:
            continue
        seen.add(id(current))
        if isinstance(current, BaseExceptionGroup):
            pending += ((member, None) for member in reversed(current.exceptions))
        elif current.__cause__ is not None and _may_be_a_wrapper(current):
            pending.append((current.__cause__, current))
        else:
            yield current, wrapper


def _may_be_a_wrapper(exception: BaseException) -> bool:
    is_known = (
        isinstance(exception, ModelFailure)
        or ending_of(exception)
        or is_network_error(exception)
        or has_error_status(exception)
    )
    return not is_known and not _is_never_a_failure(exception)


def _is_never_a_failure(exception: BaseException) -> bool:
    return not isinstance(exception, Exception) or is_mistake(exception)


def _classify_one(exception: BaseException) -> Failure | None:
    if isinstance(exception, ModelFailure):
        return exception.failure
    if ending := ending_of(exception):
        return ending.failure
    if _is_from_litellm(exception):
        exception = _before_litellm(exception)
    if _is_never_a_failure(exception):
        return None
    if is_network_error(exception):
        failure = network_failure(exception)
        return _by_its_text(failure) if failure and _is_from_litellm(exception) else failure
    return carried_failure(exception)


def _is_from_litellm(exception: BaseException) -> bool:
    return any(name.startswith("litellm.") for name in class_names(exception))


def _before_litellm(exception: BaseException) -> BaseException:
    """litellm overwrites statuses and codes, so the error that it caught is the better witness."""
    originals = (
        link
        for link in underlying(exception)
        if not _is_from_litellm(link)
        and (is_network_error(link) or carried_failure(link) or is_bad_url(link))
    )
    return next(originals, exception)


def _by_its_text(failure: Failure) -> Failure:
    """To litellm, any provider error that it cannot place is a connection error."""
    said = classify_response(None, None, failure.message)
    return failure if said.code in ("UNKNOWN", "SERVER", "TRANSPORT") else said


def _gravity(failure: Failure) -> tuple[int, int]:
    """A group can be retried only if each member can, and after the longest of their waits."""
    return _GRAVITY.get(class_of(failure), 0), failure.retry_after_ms or 0
