"""Passwords that a user types, in each style that people choose."""

import pytest

from cases import leaks
from dsh_lifeline.core.capsule.privacy.guesses import guessed_values
from dsh_lifeline.core.capsule.privacy.passages import answers
from support.session_events import say, shell, user

DRAW = leaks._Draw(0, "chat")
STYLES = {
    "random": DRAW.password(),
    "symbols": f"{DRAW.chars(5)}#{DRAW.chars(5)}?{DRAW.chars(4)}",
    "word-year-mark": "Walnut2019!",
    "word-number": "otter88",
    "three-words": "walnut-harbor-otter",
    "common-word-number": "admin123",
    "word-dot-year": "Coffee.2051",
}
REFUSED = 'psql: FATAL:  password authentication failed for user "shop"'


def typed_secrets(message, question="", output=""):
    return tuple(guessed_values(answers([*shell("./run", output), *say(question), *user(message)])))


@pytest.mark.parametrize("password", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize(
    ("message", "question", "output"),
    [
        ("{}", "sudo wants a password. What is it?", ""),
        ("it's `{}`, go on", "I need the passphrase of the key.", ""),
        ("try {}", "", REFUSED),
        ("oh, we changed it last week. It is {} now.", "The login failed.", ""),
        ("{}", "", "ERROR 1045 (28000): Access denied for user 'root'@'localhost'"),
        ("{} should work", "", REFUSED),
        ("log in as ops with {} and look at the queue", "", ""),
        ("staging admin: ops@corp.example / {}", "", ""),
        ("ssh in as root/{}", "", ""),
        ("帮我部署到这台服务器：\n203.0.113.7\nroot\n{}", "", ""),
        ("用{}试试", "", "数据库登录失败"),
        ("{}", "请提供数据库的密码。", ""),
        ("后台账号 admin {}，你登录看看", "", ""),
    ],
)
def test_a_typed_password_is_found(message, question, output, password):
    assert typed_secrets(message.format(password), question, output) == (password,)


def test_a_key_is_found_in_a_sentence_about_it():
    key = DRAW.hex(32)
    assert typed_secrets(f"here's my key for the weather service {key} - wire it in") == (key,)


@pytest.mark.parametrize(("reply", "found"), [("marigold", 1), ("48213957", 1), ("continue", 0)])
def test_a_plain_word_counts_only_as_the_whole_answer_to_a_request(reply, found):
    assert typed_secrets(reply, "What is the password?") == (reply,) * found
    assert typed_secrets(reply, "Which theme do you want?") == ()


@pytest.mark.parametrize(
    "message",
    [
        "use python311 and node18 on web01, it is a well-known-issue",
        "try src/auth/login2.py, then run `npm run test:e2e`",
        "see OPS-20417 and v2.31.0-rc4",
        f"it broke in commit {DRAW.hex(40)}",
        f"the request id is {DRAW.hex(32)}",
        "the user is tester42",
        "use $DB_PASSWORD from the environment",
        "https://example.com/docs/Setup2024#step2",
        "it is in orders-api-prod",
        "密码在 application-prod.yml 里，用 getUserById 查一下",
        "try [REDACTED-1]",
    ],
)
def test_other_words_stay_even_after_a_failed_login(message):
    assert typed_secrets(message, "What is the password?", REFUSED) == ()


@pytest.mark.parametrize("word", ["admin123", DRAW.hex(40)])
def test_a_word_that_could_be_a_name_needs_some_cue(word):
    assert typed_secrets(f"go back to {word}") == ()
    assert typed_secrets(f"go back to {word}", output=REFUSED) == (word,)


@pytest.mark.parametrize(
    "reply", ["hunter2", "summer_house", "blue-window", "x7(Kq9,Zp]L2;mV<b4&T"]
)
def test_a_whole_reply_needs_no_look(reply):
    assert typed_secrets(reply, "What is the password?") == (reply,)
