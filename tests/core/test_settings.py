import pytest
from attrs import evolve

from dsh_lifeline.core.naming import camel_case
from dsh_lifeline.core.settings import CapsuleSettings, RetrySettings, SettingsError
from dsh_lifeline.core.settings.cautious import cautious_settings, writes_capsules
from dsh_lifeline.core.settings.fields import described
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
        ({"redactPatterns": ["a", "("]}, "number 2: not a valid regular expression"),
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


# For each capsule setting, a value that captures more and one that captures less.
LOOSE_AND_STRICT = {
    "trigger_on_tool_error": (True, False),
    "trigger_on_turn_failure": (True, False),
    "trigger_on_aborted": (True, False),
    "trigger_on_agent_error": (True, False),
    "trigger_on_shell_exit": (True, False),
    "stalled_after_ms": (5, 0),
    "ignore_tool_error_codes": ((), ("A",)),
    "output_dir": (".dsh/failure-capsules", "/private"),
    "max_events": (500, 2),
    "max_git_bytes": (9000, 2000),
    "max_source_map_bytes": (9000, 2000),
    "max_folder_bytes": (9000, 2000),
    "capture_git": (True, False),
    "capture_plugins": (True, False),
    "resolve_source_maps": (True, False),
    "read_secret_files": (False, True),
    "redact_patterns": ((), ("a+",)),
    "redact_allow": (("a", "b"), ("b",)),
}
CAPSULE_SETTINGS = [name for name, _, _ in described(CapsuleSettings)]
LOOSEST = CapsuleSettings(**{name: loose for name, (loose, _) in LOOSE_AND_STRICT.items()})


def refused(settings, **mistakes):
    return {camel_case(name): getattr(settings, name) for name in CAPSULE_SETTINGS} | mistakes


@pytest.mark.parametrize("name", CAPSULE_SETTINGS)
def test_beside_a_mistake_the_stricter_value_applies_whether_earlier_or_new(name):
    strict = evolve(LOOSEST, **{name: LOOSE_AND_STRICT[name][1]})
    wrong = "capture_git" if name == "capture_plugins" else "capture_plugins"
    for accepted, new in ((LOOSEST, strict), (strict, LOOSEST)):
        in_force = cautious_settings(accepted, refused(new, **{camel_case(wrong): "off"}))
        assert in_force == evolve(strict, **{wrong: False})


@pytest.mark.parametrize("name", CAPSULE_SETTINGS)
def test_a_value_that_cannot_be_read_switches_off_what_it_governs(name):
    now = cautious_settings(LOOSEST, refused(LOOSEST, **{camel_case(name): {"mis": "typed"}}))
    on_tools = now.trigger_on_tool_error or now.trigger_on_shell_exit
    governed = {
        "ignore_tool_error_codes": on_tools,
        "max_folder_bytes": on_tools,
        "max_git_bytes": now.capture_git,
        "max_source_map_bytes": now.resolve_source_maps,
    }
    if name in ("output_dir", "max_events", "read_secret_files", "redact_patterns"):
        assert not writes_capsules(now)
    else:
        assert writes_capsules(now)
        assert not governed.get(name, getattr(now, name))


def test_a_key_that_a_mistake_has_swallowed_stays_switched_off():
    accepted = CapsuleSettings(capture_git=False, trigger_on_aborted=True)
    in_force = cautious_settings(accepted, {"redactAllow": ["a", {"captureGit": False}]})
    assert in_force == CapsuleSettings(capture_git=False)
