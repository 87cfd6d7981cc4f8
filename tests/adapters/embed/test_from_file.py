import pytest

from dsh_lifeline import FailureCapsules, Reconnect, SettingsError

RULE = "retryRules: [{status: 404, action: retry}]"


@pytest.mark.parametrize(
    "text",
    [
        f"maxDelayMs: 5000\n{RULE}\nmaxEvents: 20\n",
        f"reconnect: {{maxDelayMs: 5000, {RULE}}}\nfailure-capsule: {{maxEvents: 20}}\n",
        f"- id: reconnect\n  config: {{maxDelayMs: 5000, {RULE}}}\n"
        "- id: failure-capsule\n  config: {maxEvents: 20}\n",
    ],
)
def test_one_file_serves_both_objects(text, tmp_path):
    (tmp_path / "lifeline.yml").write_text(text)
    capsules = FailureCapsules.from_file(str(tmp_path / "lifeline.yml"))
    settings = Reconnect.from_file(tmp_path / "lifeline.yml", capsules=capsules).settings
    assert (settings.max_delay_ms, settings.retry_rules[0].statuses) == (5000, (404,))
    assert capsules.settings.max_events == 20


def test_arguments_win_over_the_file(tmp_path):
    (tmp_path / "a.yml").write_text("maxDelayMs: 5000\nmaxRetries: 3\n")
    settings = Reconnect.from_file(tmp_path / "a.yml", max_retries=None).settings
    assert (settings.max_delay_ms, settings.max_retries) == (5000, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("maxDelayMs: 5", "maxDelayMs must be"), ("maxDelay: 5", "unknown"), ("a: [", "not valid")],
)
def test_a_bad_file_is_named_with_the_cause(text, cause, tmp_path):
    (tmp_path / "a.yml").write_text(text)
    with pytest.raises(SettingsError, match=rf"a\.yml.*{cause}"):
        Reconnect.from_file(tmp_path / "a.yml")
