"""One call is one capsule."""

import base64
import json
import random
from urllib.parse import quote, quote_plus

import pytest

from cases import leaks
from dsh_lifeline.core.redaction import (
    RedactionContext,
    find_secrets,
    redact_documents,
    redact_text,
)

DRAW = leaks._Draw(0, "documents")
FIRST, SECOND = DRAW.password(), DRAW.password()
AWKWARD = f'{DRAW.chars(9)}/+ "\\é&{DRAW.chars(9)}'


def redacted(documents, learn_from=(), **context):
    encoded = {name: text.encode() for name, text in documents.items()}
    result = redact_documents(encoded, RedactionContext(**context), learn_from)
    return {name: content.decode() for name, content in result.documents.items()}


def test_equal_secrets_get_equal_numbers_in_every_document():
    output = redacted({"a": f"saw {SECOND}", "b": f"password={FIRST}\ntoken: {SECOND}\n{FIRST}"})
    assert output == {
        "a": "saw [REDACTED-1]",
        "b": "password=[REDACTED-2]\ntoken: [REDACTED-1]\n[REDACTED-2]",
    }


def test_counts_name_rules_and_documents():
    documents = {"a": f"password={FIRST}".encode(), "b": FIRST.encode(), "c": b"fine"}
    result = redact_documents(documents, RedactionContext())
    assert result.by_document == {"a": {"password": 1}, "b": {"repeated-secret": 1}}
    assert (result.by_rule, result.total) == ({"password": 1, "repeated-secret": 1}, 2)


def test_learns_from_texts_that_are_not_returned():
    assert redacted({"a": FIRST}, [f"password={FIRST}".encode()]) == {"a": "[REDACTED-1]"}


def test_learns_the_password_inside_a_basic_header():
    header = "Authorization: Basic " + leaks._basic("ci", FIRST)
    assert FIRST not in redacted({"a": header, "b": FIRST})["b"]


SPELLINGS = {
    "json": json.dumps,
    "json-utf8": lambda value: json.dumps(value, ensure_ascii=False),
    "json-thrice": lambda value: json.dumps(json.dumps(json.dumps(value))),
    "url": quote,
    "url-strict": lambda value: quote(value, safe=""),
    "form": quote_plus,
    "repr": repr,
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize("source", ["named", "recognised"])
def test_every_spelling_of_a_secret_goes(spell, source):
    if source == "named":
        output = redacted({"a": spell(AWKWARD)}, known_values=(AWKWARD,))
    else:
        output = redacted({"a": spell(AWKWARD), "b.json": json.dumps({"password": AWKWARD})})
    assert output["a"].strip("\\\"'") == "[REDACTED-1]"


@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes])
@pytest.mark.parametrize("offset", [0, 1, 2, 50, 51, 52])
def test_base64_goes_at_any_alignment_and_over_line_breaks(encode, offset):
    text = encode(b"." * offset + AWKWARD.encode() + b"." * 9).decode()
    output = redacted({"a": text}, known_values=(AWKWARD,))["a"]
    inside = text.replace("\n", "")[offset * 4 // 3 + 2 :][:30]
    assert not leaks.leaked({"secret": inside}, output)


def test_the_start_of_a_known_value_goes_where_the_rest_was_cut():
    value = DRAW.chars(40)
    for mark in ("", "...", "\n[output truncated]"):
        assert (
            redacted({"a": value[:25] + mark}, known_values=(value,))["a"] == f"[REDACTED-1]{mark}"
        )


def test_values_with_a_common_start_are_told_apart():
    values = (FIRST, FIRST + SECOND, FIRST + "-other", DRAW.chars(2000))
    output = redacted({"a": " ".join(values)}, known_values=values)["a"]
    assert output == "[REDACTED-1] [REDACTED-2] [REDACTED-3] [REDACTED-4]"


@pytest.mark.parametrize("word", ["password", "type", "test", "postgres", "sessionId", "123456"])
def test_a_weak_password_goes_without_taking_the_capsule_with_it(word):
    event = '{"type":"test","sessionId":"s","inputTokens":123456,"text":"postgres password error"}'
    output = redacted({"a": f'password: "{word}"', "b.json": event})
    assert output == {"a": 'password: "[REDACTED-1]"', "b.json": event}


def test_a_known_word_goes_as_a_whole_word():
    output = redacted({"a": "app/sunflower, not sunflowers"}, known_values=("sunflower",))
    assert output["a"] == "app/[REDACTED-1], not sunflowers"


@pytest.mark.parametrize(
    "value",
    [
        "billing",
        "configuration",
        "Sunflower",
        "芝麻开门吧",
        "^4.2.1",
        ">=10.12",
        "(OAuth2)",
        "cfg.get(name",
        "claude-agent",
    ],
)
def test_ordinary_text_is_not_propagated(value):
    evidence = f"src/{value}/invoice.py: {value}"
    output = redacted({"a": f"postgres://app:{value}@db/app", "b": evidence})
    assert output["b"] == evidence


def test_a_value_that_the_code_uses_as_a_name_is_not_propagated():
    value, code = "ipForXFF3External", "    {0} = 1\n    return {0}\n"
    assert redacted({"a": f"token: {value}", "b": f"saw {value}"})["b"] == "saw [REDACTED-1]"
    assert redacted({"a": f"token: {value}", "b": code.format(value)})["b"] == code.format(value)
    assert find_secrets(f"token: {value}\n{code.format(value)}") == ()


def test_an_ordinary_word_goes_where_it_is_a_password():
    output = redacted({"a": "POSTGRES_PASSWORD: billing", "b": "src/billing/invoice.py"})
    assert output == {"a": "POSTGRES_PASSWORD: [REDACTED-1]", "b": "src/billing/invoice.py"}


@pytest.mark.parametrize("value", ["shop2024", "orders-walnut"])
def test_a_part_of_a_tracked_path_is_not_propagated(value):
    path = f"src/{value}/{FIRST}.py"
    documents = {"a": f"DB_PASSWORD={value}\nAPI_KEY={FIRST}", "b": path}
    assert redacted(documents)["b"] == "src/[REDACTED-1]/[REDACTED-2].py"
    assert redacted(documents, paths=(path,)) == {
        "a": "DB_PASSWORD=[REDACTED-1]\nAPI_KEY=[REDACTED-2]",
        "b": f"src/{value}/[REDACTED-2].py",
    }


def test_redacting_again_continues_the_numbering():
    once = redacted({"a": f"password={FIRST}", "b": SECOND})
    twice = redacted(once, known_values=(SECOND, "REDACTED", "1"))
    assert twice == {"a": "password=[REDACTED-1]", "b": "[REDACTED-2]"}


@pytest.mark.parametrize(
    "mask", ["[REDACTED-7]", "[REDACTED]", "<redacted:env>", "***", "<home>/a"]
)
@pytest.mark.parametrize(
    "text",
    ["password={}", '"apiKey": "{}"', "Authorization: Bearer {}", "a://b:{}@c", "mysql -p{} db"],
)
def test_masked_text_has_no_findings(text, mask):
    assert redact_documents({"a": text.format(mask).encode()}, RedactionContext()).total == 0


def test_bytes_that_are_not_utf8_survive():
    result = redact_documents({"a.patch": b"\xff password=%s\n\xfe" % FIRST.encode()})
    assert result.documents["a.patch"] == b"\xff password=[REDACTED-1]\n\xfe"


def test_a_patch_takes_its_numbers_from_each_capsule():
    patch = "+ordinary line\n" * 2000 + f"+password={FIRST}\n+id={SECOND}\n"
    assert redacted({"p": patch})["p"].endswith(f"[REDACTED-1]\n+id={SECOND}\n")
    later = redacted({"a": f"token={SECOND}", "p": patch})
    assert later["p"].endswith("[REDACTED-2]\n+id=[REDACTED-1]\n")
    assert redacted({"p": patch.replace("password", "passages")})["p"].count("REDACTED") == 0


def test_allowed_values_stay():
    context = RedactionContext(known_values=(FIRST,), allow=(FIRST,), patterns=(FIRST,))
    assert redact_text(f"password={FIRST} token={SECOND}", context) == (
        f"password={FIRST} token=[REDACTED-1]"
    )


def test_known_values_stay_out_of_repr():
    assert FIRST not in repr(RedactionContext(known_values=(FIRST,)))


def test_a_long_named_value_goes_from_inside_a_word_too():
    context = RedactionContext(known_values=("maple-harbour", "maple"))
    assert redact_text("-xmaple-harbour2 maples", context) == "-x[REDACTED-1]2 maples"


@pytest.mark.parametrize("length", [511, 512, 700, 1024, 1_000_000])
def test_a_copy_of_a_long_secret_goes_whole(length):
    secret = random.Random(0).randbytes(length).hex()[:length]
    result = redact_text(f"password={secret}\nsent {secret}.")
    assert result == "password=[REDACTED-1]\nsent [REDACTED-1]."


@pytest.mark.parametrize("name", ["password", "apiKey", "token", "Authorization", "密码"])
@pytest.mark.parametrize(
    "value", [None, True, 1.5, -1, [], {}, [1, 2, 3], [{"a b": 1}], {"type": "string"}], ids=repr
)
def test_compact_json_with_no_secret_under_a_secret_name_is_unchanged(name, value):
    arguments = json.dumps([{name: value, "next2": "a"}, {"n": 1}], separators=(",", ":"))
    for text in (arguments, json.dumps({"arguments": arguments})):
        assert redact_text(text) == text


def test_a_secret_number_goes_without_the_next_key_also_in_tool_arguments():
    arguments = f'{{"password":{random.Random(0).randrange(10**7, 10**8)},"user2":"bob"}}'
    result = json.loads(redact_text(json.dumps({"arguments": arguments})))
    assert json.loads(result["arguments"]) == {"password": "[REDACTED-1]", "user2": "bob"}


def test_an_unclosed_quote_in_tool_arguments_ends_with_its_string():
    arguments = json.dumps({"command": f"login(password='{FIRST}", "note": "it's cut"})
    result = json.loads(redact_text(json.dumps({"arguments": arguments})))
    expected = {"command": "login(password='[REDACTED-1]", "note": "it's cut"}
    assert json.loads(result["arguments"]) == expected


@pytest.mark.parametrize(
    ("values", "text", "expected"),
    [
        (("maple417", "maple417-prod-x"), "maple417-prod-y", "[REDACTED-1]-prod-y"),
        (
            ("my-company-prod-1", f"prod-{FIRST}"),
            f"my-company-prod-{FIRST}",
            "my-company-[REDACTED-1]",
        ),
        ((FIRST + "a" * 9, FIRST + SECOND), f"{FIRST}{SECOND[:9]}...", "[REDACTED-1]..."),
    ],
)
def test_a_value_that_nearly_matches_hides_no_other(values, text, expected):
    assert redact_text(text, RedactionContext(known_values=values)) == expected


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_of_a_long_value_goes_whole(spell):
    value = "".join(random.Random(0).choices('abcXYZ019/+ "\\é密😀', k=900))
    output = redacted({"a": spell(f"<{value}>")}, known_values=(f"<{value}>",))["a"]
    assert output.strip("\\\"'") == "[REDACTED-1]"


def test_a_value_that_is_not_utf8_goes_from_a_url():
    value = FIRST[:5].encode() + b"\xff" + FIRST[5:].encode()
    documents = {"a": b'password="%s"' % value, "b": quote(value).encode()}
    assert redact_documents(documents).documents["b"] == b"[REDACTED-1]"
