import base64
import json
import random

import pytest

from cases import redaction_examples
from dsh_lifeline.core.capsule.privacy.grouped import FORMATS, grouped_values
from dsh_lifeline.core.capsule.privacy.guesses import guessed_in, guessed_values
from dsh_lifeline.core.capsule.privacy.passages import Passage, passage, patch_passages
from support.session_events import edit

PASSWORDS = ["x7Kq9ZpL2mVb4TnR", "x7Kq9#ZpL2m&Vb4T", "Heron2019!", "heron88", "heron-lagoon-nutmeg"]
HASH = "9f86d081884c7d659a2feaa0c55ad015"
COMMIT, UUID = f"{HASH}3bf4f1b2", "47a07a0f-0a66-428f-ba22-5a4e07a22ed8"
KEYS = [
    HASH,
    "x7Kq9ZpL2mVb4TnR",
    "JBSWY3DPEHPK3PXPQ7ZM4KXW2RTA6VNC",
    "qN-qJPzaqfA2U_hsZnKr5y6Qp8v97Tnn",
]

PLACES = [
    "./seed db01 catalog '{}' fixtures/",
    "tool --connect erp/{}@db.internal:1521",
    "tool -U scanner%{} -c ls",
    "tool -p{} archive",
    "Parameters: admin(String), {}(String)",
    "support:{{PLAIN}}{}:5000:5000::/var/mail",
    "Change the login from {} today.",
    "пароль от неё {}.",
    "It is **{}**, as you said.",
    "@@ -1 +1 @@\n+{}\n",
    "rtsp://10.0.0.3/user=ops_code={}_channel=1?a=b",
    '#1 open_shop (who=0x5590 "{}", port=3306)',
]
PLACES_OF_KEYS = ["client = Speech('{}')", "Received: {}", "GET https://rpc.test/v2/{} 502"]
# Each follows a line that speaks of a user, a key and a login.
HARMLESS = [
    "python311 sha256 float64 node20 utf16 curve25519 libssl11 error404 worker12",
    "fetch-auth-token eslint-plugin-import 'aws-load-balancer-controller' libnet-ssleay-perl",
    "3f1c2a9b7d10   postgres:16   Up 2 hours   0.0.0.0:5432->5432/tcp   shop-db-1",
    "auth-api-7d9f8b6c5d-x2k4q   1/1   Running   0   3d2h   10.42.0.17   ip-10-0-3-7",
    "request_id=x7Kq9ZpL2mVb4TnR host: pelican12",
    "/srv/pelican12/app and pelican12.example.com, pelican12:8080 or heron88@example.com",
    f"commit {HASH}",
    '"integrity": "sha256-qT7vK2mZx9LbR4cWn8YdP1sFh6JgU3eAo5XiV0tNkCw="',
    "https://img.example/v1?label=Dev%20Containers#Average_precision",
    "java.lang.Object@1f2a3b4c issue#1234 'LOGIN_%s_PATH' '9223372036854775807'",
    "import BaseWeChatPayAPI; `AccessToken#create_for` 'x5t#S256' 'url%2Bpath' micro10000",
    '"openid": "oDF3iY17NsDAW4UP2qzJXPsz1S9Q", "license": "XXXX-XXXX", "sharp-wasm32"',
    "the password must also work when they pass some more data",
    "KEYS = [" + ", ".join(map(str, range(120, 136))) + "]",
]


@pytest.mark.parametrize("password", PASSWORDS)
@pytest.mark.parametrize("place", PLACES)
def test_a_password_in_a_place_that_no_rule_knows(place, password):
    assert guessed_values([passage(place.format(password))]) == [password]


@pytest.mark.parametrize("text", HARMLESS)
def test_names_and_ids_stay_even_near_a_cue(text):
    assert guessed_values([Passage(f"user login with a key:\n{text}\n")]) == []


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("place", PLACES_OF_KEYS)
def test_a_key_that_nothing_explains(place, key):
    assert guessed_values([Passage("Nothing to see.\n" * 100 + place.format(key))]) == [key]


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        (f"the new API key is in place\n{UUID}", True),
        (f"Secret ID    = {UUID}", True),
        (f"order {UUID} was not found", False),
        (f"Idempotency-Key: {UUID}", False),
        (f"curl -H 'Authorization: Bearer $TOKEN' https://a.test/jobs/{UUID}", False),
    ],
)
def test_a_uuid_needs_a_cue(line, is_secret):
    assert guessed_values([Passage(line)]) == [UUID] * is_secret


@pytest.mark.parametrize("place", ["open_shop('{}')", "{}", 'Received: "{}"'])
def test_a_generated_password_with_brackets_in_it(place):
    password = "x7(Kq9,Zp]L2;mV<b4&T"
    assert password in guessed_values([Passage(place.format(password))])


def test_what_one_passage_explains_stays_in_the_others():
    claim = Passage(f"The token refresh broke in {COMMIT}.")
    assert guessed_values([claim]) == [COMMIT]
    assert guessed_values([claim, Passage(f"{COMMIT} Fix it", "git log --format=oneline")]) == []


def test_a_long_list_stays_unless_it_is_said_to_hold_secrets():
    words = [f"heron{number}" for number in range(40, 52)]
    assert guessed_values([Passage("\n".join(words), "ls")]) == []
    assert guessed_values([Passage("\n".join(words), "./reset-passwords")]) == words


@pytest.mark.parametrize(("lines", "guessed"), [(16, 16), (300, 0)])
def test_lines_of_base64_are_a_key_until_there_are_too_many(lines, guessed):
    content = base64.encodebytes(random.Random(0).randbytes(57 * lines)).decode()
    assert len(guessed_values([Passage(content, "cat /etc/mongo/rs0")])) == guessed


@pytest.mark.parametrize(
    "event",
    [
        edit("a.py", "80", "81", f"port = {{}}\nopen_shop('{PASSWORDS[3]}')")[-1],
        {"type": "turn/end", "data": {"reason": {"error": {"message": f"bad {PASSWORDS[3]}"}}}},
        {"type": "plugin/note", "data": {"id": PASSWORDS[0], "notes": [PASSWORDS[3]]}},
    ],
)
def test_every_text_of_an_event_is_judged_under_its_key(event):
    assert guessed_in({"timeline.jsonl": json.dumps(event).encode()}) == [PASSWORDS[3]]


@pytest.mark.parametrize("entry", ["diagnosis.md", "stack-trace.md", "git/recent-commits.txt"])
def test_entries_besides_the_timeline_are_judged(entry):
    assert guessed_in({entry: b"open_shop('Heron2019!')"}) == ["Heron2019!"]


@pytest.mark.parametrize(
    ("command", "is_secret"),
    [("cat /etc/shop/nightly", True), ("git rev-parse HEAD", False), ("cat machine-id", False)],
)
def test_a_hash_that_is_all_the_output(command, is_secret):
    assert guessed_values([Passage(HASH, command)]) == [HASH] * is_secret


def test_the_mark_of_a_patch_line_is_no_part_of_a_word():
    patch = b"diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-heron88\n+lagoon77\n"
    assert guessed_values(patch_passages([patch])) == ["heron88", "lagoon77"]


@pytest.mark.parametrize("row", FORMATS, ids=lambda row: row.cues[0])
def test_each_format_in_groups_needs_its_cue(row):
    [secret] = set(grouped_values(Passage(row.example)))
    assert row.example.rstrip("}").endswith(secret)
    assert list(grouped_values(Passage(f"see {secret}"))) == []


def test_the_redactors_harmless_examples_stay_but_for_the_known_faults():
    """These are random values with no label, here without the call that would explain most."""
    known = """
        access checksums data-surrogate etag events git-ls-remote-3 go-getter hash-md5
        hash-sha256sum hash-sha256sum-2 id-checksums id-duplicate id-token-address id-xcode journal
        mobile-pbxproj pkg-yarn public-age public-ca-data public-dkim public-dkim-2 public-dkim-3
        public-dkim-4 public-jwks public-jwks-2 public-jwks-3 public-jwks-4 public-nix-cache
        public-zh-key sha-sum smtp-prompt ssh-user systemd trace-id user-plugins version-url
    """
    texts = {
        n: redaction_examples.fill(t, 0)["text"] for n, t in redaction_examples.HARMLESS.items()
    }
    damaged = {name for name, text in texts.items() if guessed_values([Passage(text)])}
    assert {name.partition("/")[2] for name in damaged} == set(known.split())
