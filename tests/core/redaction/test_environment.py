from cases import leaks
from dsh_lifeline.core.redaction import find_secrets, looks_secret, secret_env_values

DRAW = leaks._Draw(0, "environment")


def test_takes_secret_variables_and_passwords_in_urls():
    key, password, word, pat = DRAW.hex(32), DRAW.password(), DRAW.word(5), DRAW.chars(36)
    environ = {
        "DEEPSEEK_API_KEY": key,
        "DATABASE_URL": f"postgres://app:{password}@db/app",
        "smtp_pass": word,
        "UNTELLING": f"ghp_{pat}",
    }
    assert secret_env_values(environ) == (key, password, word, f"ghp_{pat}")


def test_leaves_out_what_would_damage_evidence():
    environ = {
        "MAX_TOKENS": "131072",
        "USE_AUTH_TOKEN": "enabled",
        "TOKENIZERS_PARALLELISM": "false",
        "PWD": "/srv/x7Kq9",
        "SSH_AUTH_SOCK": f"/tmp/ssh-{DRAW.chars(12)}/agent.1",
        "GOOGLE_APPLICATION_CREDENTIALS": "/etc/app/account.json",
        "DB_PASSWORD": "postgres",
        "API_KEY": "x",
        "GIT_AUTHOR_NAME": "Build Bot",
        "GIT_COMMIT": DRAW.hex(40),
        "PASSWORD_STORE_DIR": "passwords2",
        "NOT_TEXT": "\udcff" * 9,
    }
    assert secret_env_values(environ) == ()


def test_find_secrets_leaves_out_everyday_words() -> None:
    assert find_secrets("DB_PASSWORD=walnut88\nPG_PASSWORD=postgres\nPORT=80\n") == ("walnut88",)


def test_a_value_can_look_secret_without_a_name() -> None:
    assert all(map(looks_secret, ["x7Kq9ZpL2mVbT4wR", "Walnut2019!", "walnut88", "aB3x!9Qz&7Lm"]))
    assert not any(map(looks_secret, ["production", "db.internal", "8080", "eu-west-1", "$TOKEN"]))


def test_two_words_of_software_are_learnt_under_a_secrets_name():
    assert secret_env_values({"DB_PASSWORD": "blue-window"}) == ("blue-window",)
