"""Every regression case, as it is and as logs, patches and read tools carry it."""

import json
import random
import string

import pytest

from cases import leaks
from cases.redaction_examples import HARMLESS, KNOWN_FAULTS, SECRETS, fill
from dsh_lifeline.core.redaction import RedactionContext, redact_text, secret_env_values


def nested(depth, ensure_ascii=True):
    def wrap(text):
        for _ in range(depth):
            text = json.dumps({"text": text, "seq": 1}, ensure_ascii=ensure_ascii)
        return text

    return wrap


def as_diff(mark):
    return lambda text: "".join(f"{mark}{line}\n" for line in text.split("\n"))


def numbered(prefix):
    return lambda text: "".join(
        f"{prefix.format(number)}{line}\n" for number, line in enumerate(text.split("\n"), 8)
    )


WRAPPINGS = {
    "plain": str,
    "json": nested(1),
    "json-twice": nested(2, ensure_ascii=False),
    "json-thrice": nested(3),
    "added": as_diff("+"),
    "removed": as_diff("-"),
    "crlf": lambda text: f"{text}\n".replace("\n", "\r\n"),
    "read-tool": lambda text: nested(1)(numbered("{}: ")(text)),
    "cat-n": numbered("{:6}\t"),
    "grep": numbered("app/notes.txt:{}:"),
}
each_wrapping = pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)


def each(names):
    fault = pytest.mark.xfail(reason="a known fault", strict=True)
    marked = [pytest.param(name, marks=[fault] * (name in KNOWN_FAULTS)) for name in names]
    return pytest.mark.parametrize("name", marked)


def context_of(case):
    return RedactionContext(secret_env_values(case.get("env", {})), home=case.get("home"))


def assert_removed(case, wrap):
    context = context_of(case)
    output = redact_text(wrap(case["text"]), context)
    assert not leaks.leaked(case, output), output
    assert redact_text(output, context) == output


@each(SECRETS)
def test_a_secret_is_removed_once_and_for_all(name):
    for seed, wrap in enumerate(WRAPPINGS.values()):  # a new value each time
        assert_removed(fill(SECRETS[name], seed), wrap)


@each(HARMLESS)
def test_harmless_text_is_unchanged(name):
    for seed, wrap in enumerate(WRAPPINGS.values()):
        text = wrap(fill(HARMLESS[name], seed)["text"])
        assert redact_text(text) == text


@each_wrapping
@pytest.mark.parametrize("seed", range(3))
def test_the_basic_cases(seed, wrap):
    for case in leaks.cases(seed):
        assert_removed(case, wrap)
    texts = [wrap(case["text"]) for case in leaks.benign(seed)]
    assert [redact_text(text) for text in texts] == texts


def every_secret(seed):
    templates = {name: text for name, text in SECRETS.items() if name not in KNOWN_FAULTS}
    return [*leaks.cases(seed), *(fill(text, seed) for text in templates.values())]


def json_members(text):
    try:
        return len(json.loads(text)) if text.startswith("{") else 0
    except ValueError:
        return 0


def test_json_stays_valid_at_every_depth():
    for case in every_secret(0):
        text = redact_text(nested(3)(case["text"]), context_of(case))
        for _ in range(3):
            outer = json.loads(text)
            assert outer["seq"] == 1
            text = outer["text"]
        if members := json_members(case["text"]):
            assert json_members(text) == members


def test_neighbours_neither_hide_a_secret_nor_lose_evidence():
    cases = [case for case in every_secret(7) if not {"env", "home"} & set(case)]
    harmless = [case["text"] for case in leaks.benign(7)]
    output = redact_text("\n\n".join([*(case["text"] for case in cases), *harmless]))
    assert [case["text"] for case in cases if case["secret"] in output] == []
    assert [text for text in harmless if text not in output] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("postgres://app:{}@db:5432/app", "postgres://app:[REDACTED-1]@db:5432/app"),
        ("GET /a?token={}&page=2 403", "GET /a?token=[REDACTED-1]&page=2 403"),
        ("GET /a?token={}#top", "GET /a?token=[REDACTED-1]#top"),
        ("[Authorization: Bearer {},Host:a]", "[Authorization: Bearer [REDACTED-1],Host:a]"),
        ("Server=db;Password={};User=sa", "Server=db;Password=[REDACTED-1];User=sa"),
        ("Cookie: theme=dark; sid={}; a=b", "Cookie: theme=dark; sid=[REDACTED-1]; a=b"),
        ("Authorization: Bearer {}\nHost: a", "Authorization: Bearer [REDACTED-1]\nHost: a"),
        ("login(password='{}', tries=3)", "login(password='[REDACTED-1]', tries=3)"),
        ("密码：{}，请连接", "密码：[REDACTED-1]，请连接"),
        ("\ud800 password={}\0\udfff", "\ud800 password=[REDACTED-1]\0\udfff"),
    ],
)
def test_only_the_value_goes(text, expected):
    assert redact_text(text.format(leaks._Draw(0, "value").password())) == expected


def test_a_key_in_a_patch_keeps_its_lines():
    case = next(case for case in leaks.cases() if case["id"] == "private-key/diff-added")
    before, after = case["text"].splitlines(), redact_text(case["text"]).splitlines()
    assert after == [*before[:2], *["+[REDACTED-1]"] * (len(before) - 3), before[-1]]


def test_a_token_needs_no_digit():
    token = "".join(random.Random(0).sample(string.ascii_letters, 12))
    assert redact_text(f'--token "{token}"') == '--token "[REDACTED-1]"'


@pytest.mark.parametrize(
    "text", ["DB_PASSWORD={}\n", "password: {}\nuser: a", "password = '{}'", "密码：{}"]
)
def test_generated_passwords_go_whole_whatever_their_punctuation(text):
    rng = random.Random(0)
    alphabet = string.ascii_letters + string.digits + "!@#$%^&*()-_=+[]{}<>?,.;:~"
    values = ["".join(rng.choices(alphabet, k=20)) for _ in range(500)]
    leaked = [v for v in values if leaks.leaked({"secret": v}, redact_text(text.format(v)))]
    assert len(leaked) <= 2  # `;abc=` in a password reads as the next field


@pytest.mark.parametrize("value", ['q7Z"!x(Lk]2m', "Kd8`&F5'9|u]*8I", "/%j*{Zq7>UmC,o-;"])
@each_wrapping
def test_quotes_and_slashes_do_not_end_a_generated_password(value, wrap):
    assert redact_text(wrap(f"DB_PASSWORD={value}\nA=1")) == wrap("DB_PASSWORD=[REDACTED-1]\nA=1")


@pytest.mark.parametrize("command", ["docker login -u ci -p", "mysql -p", 'get(auth=("bob'])
def test_a_command_that_ends_early_does_not_take_the_next_key(command):
    text = json.dumps({"command": command, "description": "log in"})
    for wrap in (str, nested(1)):
        assert redact_text(wrap(text)) == wrap(text)


@each_wrapping
@pytest.mark.parametrize(
    "table",
    [
        "name,token,seats\na,{0},3\nb,,4\nc,{1},5",
        "name, password, seats\na, {0}, 3\nc, {1}, 5",
        "name;password;\na;{0};\n\n;;\nc;{1};",
        '"name","password"\n"a, b","{0}"\n"c\nd","{1}"',
        'name,password,\n"a\nb",{0},\nc,{1},',
        "| name | api_key |\n|---|---|\n| a | {0} |\n| b | NULL |\n| c | {1} |",
        "NAME    PASSWORD    AGE\na       {0}    3d\nc       {1}    5d",
        "INSERT INTO t (name, secret, at) VALUES ('it''s', '{0}', now()),\n('c', '{1}', now());",
        "[tokens]\nfirst = '{0}'\nsecond = '{1}'\n[build]\nat = '" + "0f" * 16 + "'",
    ],
)
def test_a_secret_column_goes_in_every_row_and_the_rest_stays(table, wrap):
    draw = leaks._Draw(0, "table")
    expected = wrap(table.format("[REDACTED-1]", "[REDACTED-2]"))
    assert redact_text(wrap(table.format(draw.hex(32), draw.hex(32)))) == expected


def test_a_bare_token_goes_and_a_labelled_id_stays():
    draw = leaks._Draw(0, "bare")
    labelled = f"request id {draw.chars(40)}"
    assert redact_text(f"{draw.chars(40)}\n{labelled}") == f"[REDACTED-1]\n{labelled}"


def test_a_word_after_is_goes_unless_it_describes_the_password():
    assert redact_text("The password is sunflower.") == "The password is [REDACTED-1]."
    assert redact_text("The password is mandatory.") == "The password is mandatory."


def test_base64_that_happens_to_spell_a_cue_is_unchanged():
    lines = leaks._Draw(0, "certificate").key_lines(3)
    lines[1] = lines[1][:50] + "/Pwd+" + lines[1][55:]
    text = "\n".join(["-----BEGIN CERTIFICATE-----", *lines, "-----END CERTIFICATE-----"])
    assert redact_text(text) == text


def test_a_table_ends_with_the_string_that_it_is_in():
    texts = ("id | password\n", "All is well.\n" * 40, "x\nattr/_cmp.py,jkPgm98i-kO47Fz,4119\n")
    log = "\n".join(json.dumps({"text": text}, separators=(",", ":")) for text in texts)
    assert redact_text(log) == log
