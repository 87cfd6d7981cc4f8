import pytest

from dsh_lifeline.adapters.cli.config_file import load_settings
from dsh_lifeline.core.settings import CapsuleSettings, RetrySettings


@pytest.fixture
def load(tmp_path):
    def load(text, kind=RetrySettings):
        (tmp_path / "c.yml").write_text(text, encoding="utf-8")
        return load_settings(kind, tmp_path / "c.yml")

    return load


@pytest.mark.parametrize(
    "text",
    [
        "maxRetries: 2\nmaxEvents: 5\n",
        "\ufeffmaxRetries: 2\r\nmaxEvents: 5",
        "reconnect: {maxRetries: 2}\nfailure-capsule: {maxEvents: 5}\n",
        """
        - id: reconnect
          config: {retryQuota: true}
        - {id: reconnect, name: dsh-lifeline, config: {maxRetries: 2}}
        - {id: reconnect, disabled: false}
        - {id: reconnect, name: another-plugin, config: {theirs: 1}}
        - id: llm-deepseek
          config: {apiKey: !!js process.env.KEY}
        - insert:
            - {id: failure-capsule, name: dsh-lifeline/failure-capsule, config: {maxEvents: 5}}
        """,
    ],
)
def test_each_form_gives_both_halves_their_settings(load, capsys, text):
    assert load(text) == RetrySettings(max_retries=2)
    assert load(text, CapsuleSettings) == CapsuleSettings(max_events=5)
    assert capsys.readouterr().err == ""


def test_an_original_plugins_entry_is_used_with_a_warning(load, capsys):
    assert load("- {id: any, name: '@scope/dsh-reconnect', config: {retryQuota: true}}").retry_quota
    assert "DSH does not pass" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["", "- {id: other, config: {maxRetries: 1}}"])
def test_a_file_with_nothing_for_us_says_that_the_defaults_apply(load, capsys, text):
    assert load(text) == RetrySettings()
    assert "so the defaults apply" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("maxRetry: 2", "unknown setting 'maxRetry'"),
        ("maxDelayMs: 5", "maxDelayMs must be an integer from 1000"),
        ("- {id: reconnect, config: {maxRetries: !!js 1 + 1}}", "maxRetries is a !!js expression"),
        ("- {id: reconnect, config: !!js load()}", "reconnect is a !!js expression"),
        ("just words", "must be a mapping"),
        ("a: [", "not valid YAML"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(load, text, message):
    with pytest.raises(ValueError, match=rf"c\.yml.*{message}"):
        load(text)
