import pytest

from dsh_lifeline.adapters.conformance.patterns import match_in_any_order, matches, narrowed


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (1, [1, 1.0], [2, "1", True, None]),
        (False, [False], [0, None]),
        ({}, [{}, {"a": 1}], [None, []]),
        ({"a": None}, [{}, {"a": None}], [{"a": 0}, None]),
        ({"a": {"b": 1}}, [{"a": {"b": 1, "c": 2}}], [{"a": {}}, {"a": 1}, {}]),
        ([1, 2], [[1, 2]], [[2, 1], [1], [1, 2, 3], "12"]),
        ({"$between": [1, 2]}, [1, 1.5, 2], [0, 2.1, "1", True]),
        ({"$matches": r"\S"}, [" a"], [" ", 5, None]),
        ({"$contains": "模型", "$lacks": "b"}, ["a模型", [{"模型": 1}]], ["a", ["模型", "b"]]),
        ({"$lacks": 'C:\\a"'}, ["C:"], ['C:\\a"', {"path": 'C:\\a"'}]),
        ({"a": {"$absent": True}}, [{}], [{"a": None}]),
        ({"a": {"$lacks": "x"}}, [{"a": ""}], [{}]),
    ],
)
def test_matches(pattern, good, bad):
    assert [value for value in good + bad if matches(pattern, value)] == good


def test_messages_pair_off_one_to_one():
    assert match_in_any_order([{}, {"a": 1}], [{"a": 1}, {"a": 2}])
    assert not match_in_any_order([{"a": 1}, {"a": 1}], [{"a": 1}, {"a": 2}])
    assert not match_in_any_order([{"a": 1}], [{"a": 1}, {"a": 1}])


def test_only_what_was_asked_about_is_shown():
    value = {"a": {"b": 1, "c": 2}, "d": [{"e": 3, "f": 4}], "g": {"h": 5}, "i": 6}
    pattern = {"a": {"b": 0}, "d": [{"e": 0}], "g": {"$lacks": "h"}, "z": 0}
    assert narrowed(value, [pattern]) == {"a": {"b": 1}, "d": [{"e": 3}], "g": {"h": 5}}
