"""What the log and the events say of a wait, and requests that start from a bare failure."""

from dsh_lifeline import Failure
from dsh_lifeline.adapters.embed.request import TrackedRequest
from support.embedding import KEY, Capsules, Model, Retries, outage

ADVICE = "check the address, proxy and certificate"


def test_lines_and_events_name_the_route_and_the_session(caplog):
    rig = Retries(capsules=Capsules().capsules)
    rig.reconnect.route("eu")(Model(*outage()).ask)()

    assert caplog.messages[0].startswith("model request (route eu, session s) failed with SERVER;")
    assert {(event.route, event.session) for event in rig.events} == {("eu", "s")}


def test_a_key_in_the_routes_name_stays_out_of_the_log(caplog):
    Retries().reconnect.route(("host", KEY))(Model(*outage()).ask)()
    assert ("host" in caplog.text, KEY in caplog.text) == (True, False)


def test_the_advice_to_check_the_way_stops_with_the_routes_first_success(caplog):
    reconnect = Retries().reconnect
    reconnect.route("known")(Model().ask)()
    for route in ("known", "new", "new"):
        reconnect.route(route)(Model(*outage()).ask)()
    assert [ADVICE in line for line in caplog.messages] == [False, True, False]


def test_rules_apply_and_can_be_changed():
    rig = Retries(retry_rules=[{"code": "SERVER", "action": "stop"}])
    rig.reconnect.configure(max_delay_ms=1000)
    rig.reconnect.configure(retry_rules=[{"code": "SERVER", "action": "retry", "times": 3}])
    assert rig.reconnect(Model(*outage(3)).ask)() == "answer"
    assert "rule 1 of retryRules: 3 of at most 3" in rig.events[-3].reason


def test_a_retry_can_start_from_a_failure_with_no_exception():
    rig = Retries()
    request = TrackedRequest(rig.reconnect._route, since=0)
    assert request.failed(Failure("SERVER", "down"))
    assert request.retry(Model(*outage()).ask) == "answer"
    assert rig.delays == [1000, 2000]
