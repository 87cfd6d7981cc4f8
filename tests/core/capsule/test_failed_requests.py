from dsh_lifeline.core.capsule.attempts import KEPT_FIRST, FailedAttempt
from dsh_lifeline.core.capsule.failed_requests import NOT_LISTED, failed_requests
from dsh_lifeline.core.capsule.records import RetryHistory


def attempt(time, retry, step=None, first=None):
    return FailedAttempt(
        time, 1, step, "SERVER", 503, "", retry, retry and 10, "", first_failed_at=first
    )


def times(attempts, last_step=None):
    return [
        [each.time for each in r.attempts]
        for r in failed_requests(RetryHistory(attempts, 0), last_step, 1000)
    ]


def test_a_step_is_one_request_whichever_policy_counts_its_retries():
    attempts = [attempt(0, 1, 1), attempt(10, 1, 1), attempt(50, 1, 2), attempt(70, None)]
    assert times(attempts, last_step=2) == [[0, 10], [50, 70]]
    assert times(attempts, last_step=3) == [[0, 10], [50], [70]]
    assert [each.lost_ms for each in failed_requests(RetryHistory(attempts, 0), 2, 70)] == [20, 20]


def test_concurrent_requests_stay_apart_without_steps():
    tries = [(1, 1, 1), (1, 1, 1), (2, 1, 2), (11, 2, 1), (12, 2, 1), (13, None, 2), (40, None, 40)]
    attempts = [attempt(time, retry, first=first) for time, retry, first in tries]
    assert sorted(times(attempts)) == [[1, 11], [1, 12], [2, 13], [40]]


def test_in_an_older_capsule_a_first_retry_begins_a_request():
    attempts = [attempt(0, 1), attempt(10, 2), attempt(50, 1), attempt(60, None)]
    assert times(attempts) == [[0, 10], [50, 60]]


def test_a_wait_counts_only_until_the_failure():
    [request] = failed_requests(RetryHistory([attempt(0, 1, 1)], 0), 1, failed_at=4)
    assert (request.lost_ms, request.story.endswith("in a wait at the end")) == (4, True)


def test_attempts_that_were_left_out_are_counted_but_not_blamed():
    attempts = [attempt(10 * n, n + 1, 1) for n in (*range(KEPT_FIRST), 90)]
    [request] = failed_requests(RetryHistory(attempts, 40), 1, 1000)
    assert "91 failures" in request.story
    assert list(request.losses())[-2:] == [(NOT_LISTED, 410), ("SERVER 503", 10)]
