import pytest
from hypothesis import given
from hypothesis import strategies as st

from cases import leaks
from dsh_lifeline.core.redaction import RedactionContext, cut_safely, redact_text, secret_env_values


@pytest.mark.parametrize("before", ["", "an earlier line\n", "word " * 1000])
def test_no_cut_leaves_a_part_of_a_secret(before):
    for case in leaks.cases():
        if case["kind"] == "path" or case["id"].endswith(("start-cut-off", "middle-hunk")):
            continue
        context = RedactionContext(secret_env_values(case.get("env", {})))
        content = (before + case["text"]).encode()
        start = content.index(case["secret"].encode())
        for limit in range(start + 8, start + len(case["secret"]) + 1, 5):
            kept = cut_safely(content[:limit], limit).decode()
            assert not leaks.leaked(case, redact_text(kept, context)), (case["id"], kept[-80:])


@given(st.text(), st.integers(0, 40))
def test_gives_a_prefix_of_whole_characters_within_the_limit(text, limit):
    kept = cut_safely(text.encode(), limit)
    assert len(kept) <= limit
    assert text.startswith(kept.decode())


def test_short_content_is_kept_whole():
    assert cut_safely(b"one\ntw", 7) == b"one\ntw"


@pytest.mark.parametrize("unit", ["word ", "a,", "字"])
def test_one_huge_line_still_gives_most_of_the_budget(unit):
    assert len(cut_safely(b"first\n" + unit.encode() * 100_000, 65536)) > 64000


def test_an_unbroken_run_goes_whole():
    assert cut_safely(b"see " + b"x" * 5000 + b"/sk-0a1b2c3d4e5f", 5016) == b"see "
