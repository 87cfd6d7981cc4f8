import pytest

from dsh_lifeline.core.settings import CapsuleSettings, RetrySettings, SettingsError
from dsh_lifeline.core.settings.files import parse_settings

RANGES = [
    (RetrySettings, "maxDelayMs", "max_delay_ms", 60_000, 1000, 2**31 - 1),
    (RetrySettings, "unknownMaxRetries", "unknown_max_retries", 3, 0, 100),
    (CapsuleSettings, "maxEvents", "max_events", 80, 1, 10_000),
    (CapsuleSettings, "maxGitBytes", "max_git_bytes", 524_288, 1024, 16 * 2**20),
    (CapsuleSettings, "maxSourceMapBytes", "max_source_map_bytes", 4_194_304, 1024, 64 * 2**20),
    (CapsuleSettings, "stalledAfterMs", "stalled_after_ms", 600_000, 0, 2**31 - 1),
]


@pytest.mark.parametrize(("kind", "key", "name", "default", "lowest", "highest"), RANGES)
def test_defaults_and_both_ends_of_each_range(kind, key, name, default, lowest, highest):
    assert getattr(parse_settings(kind, None), name) == default
    for value in (lowest, highest, float(lowest)):
        assert getattr(parse_settings(kind, {key: value}), name) == value
    for value in (lowest - 1, highest + 1, lowest + 0.5, str(default), True, None, float("nan")):
        with pytest.raises(SettingsError) as refusal:
            parse_settings(kind, {key: value})
        assert str(refusal.value) == (
            f"{key} must be an integer from {lowest} to {highest}, got {value!r}"
        )
        with pytest.raises(SettingsError, match=f"^{name} must be"):
            kind(**{name: value})


def test_the_switches_default_as_in_the_originals():
    retry, capsule = RetrySettings(), CapsuleSettings()
    assert (retry.retry_quota, retry.retry_unknown) == (False, True)
    assert (retry.max_retries, retry.max_elapsed_ms) == (None, None)
    assert capsule.output_dir == ".dsh/failure-capsules"
    assert capsule.trigger_on_tool_error is capsule.trigger_on_turn_failure is True
    assert capsule.trigger_on_agent_error is capsule.resolve_source_maps is True
    assert capsule.capture_git is capsule.capture_plugins is True
    assert capsule.trigger_on_aborted is capsule.trigger_on_shell_exit is False


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"captureGit": "false"}, "captureGit must be true or false, got 'false'"),
        ({"captureGit": 0}, "captureGit must be true or false, got 0"),
        ({"outputDir": " "}, "outputDir must be a path that is not empty"),
        ({"redactAllow": "abc"}, "redactAllow must be a list of strings, got 'abc'"),
        ({"redactPatterns": ["("]}, "redactPatterns must be a list of regular expressions"),
        ({"max_events": 5}, "unknown setting 'max_events'; the settings are triggerOnToolError"),
        ({7: 5}, "unknown setting 7"),
        (["maxEvents"], "settings must be a mapping"),
    ],
)
def test_a_bad_setting_is_named(config, words):
    with pytest.raises(SettingsError) as refusal:
        parse_settings(CapsuleSettings, config)
    assert words in str(refusal.value)


def test_every_bad_key_is_named_at_once():
    with pytest.raises(SettingsError, match=r"maxDelayMs.*retryQuota.*'typo'"):
        parse_settings(RetrySettings, {"maxDelayMs": 1, "retryQuota": 1, "typo": 1})


def test_a_budget_can_be_unset_and_a_list_cannot_change_afterwards():
    assert parse_settings(RetrySettings, {"maxRetries": None}).max_retries is None
    codes = ["A"]
    settings = parse_settings(CapsuleSettings, {"ignoreToolErrorCodes": codes})
    codes.append("B")
    assert settings.ignore_tool_error_codes == ("A",)
