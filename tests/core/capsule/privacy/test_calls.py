"""What a call is taken to print. Each row of the tables is tried on its own example."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lifeline.core.capsule.privacy import secret_commands
from dsh_lifeline.core.capsule.privacy.calls import call_exposure
from dsh_lifeline.core.capsule.privacy.memory import Output

ORDINARY = r"""
ls -la .env secrets/
wc -l .env
test -f .env && echo yes
git check-ignore .env; git add .env; git status
cp .env.example .env && npm run dev
echo .env >> .gitignore
grep .env .gitignore
grep -rn "process.env" src
grep -rn secrets src --exclude .env
grep -rn Credential src/credentials
grep -c KEY .env
source .env && pytest -x
export $(grep -v '^#' .env | xargs); npm test
docker compose --env-file .env up
docker run --rm -v ./secrets:/run/secrets app ls /run/secrets
docker exec api cat /app/package.json
ssh -i key.pem web1 'tail -n 50 /var/log/app.log'
sudo grep pass /var/log/syslog
curl -H "Authorization: Bearer $(cat .token)" localhost/api
curl -H "Authorization: Bearer $API_TOKEN" localhost/api | jq .
cat .env.example /etc/passwd .git/HEAD ~/.ssh/config ~/.ssh/id_rsa.pub src/i18n/en/auth.json
cat src/* *.json
cat .env | wc -l
cat .env > /dev/null
echo $PWD $HOME ${#API_KEY} ${TOKEN:+set}
kubectl get secrets
kubectl describe pod api | wc -l
aws sts get-caller-identity
aws secretsmanager list-secrets
aws ecr get-login-password | docker login -u AWS --password-stdin registry.test
vault status
openssl rand --help
openssl x509 -in cert.pem -noout -text
pytest tests/test_get_token.py -k create_token
npm test -- reset-password
git commit -m "cat .env"
git show HEAD:src/app.py
python -c "from dotenv import load_dotenv; load_dotenv('.env'); print(connect(), MAX_TOKENS)"
find . -name .env
find . -name '*.py' -not -path './.git/*' -exec cat {} \;
find . -path './.git/*' -prune -o -type f | xargs grep TODO
jq .secrets package.json
"""


def output(command):
    return call_exposure("bash", {"command": command}).output


def examples(rules):
    return pytest.mark.parametrize("rule", rules, ids=lambda rule: rule.example)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        pytest.param(rule, expected, id=rule.example)
        for rules, expected in (
            (secret_commands.PRINT_SECRETS, Output.SECRET),
            (secret_commands.MAY_PRINT_SECRETS, Output.MIXED),
            (secret_commands.PRINT_SETTINGS, Output.SETTINGS),
        )
        for rule in rules
    ],
)
def test_a_row_matches_its_example_however_it_is_run(rule, expected):
    program, _, arguments = rule.example.partition(" ")
    assert program in rule.programs
    assert rule.arguments.search(arguments)
    assert output(rule.example) is expected
    assert output(f"cd /srv && A=1 sudo -u app /usr/bin/{rule.example} 2>&1 | head") is expected
    assert output(f'ssh web1 "{rule.example}"') is expected


@examples(secret_commands.STORE_SECRETS)
def test_what_is_piped_to_a_store_is_a_secret(rule):
    assert "hunter" in call_exposure("bash", {"command": f"echo hunter | {rule.example}"}).stored


@pytest.mark.parametrize("command", ORDINARY.strip().splitlines())
def test_ordinary_output_is_left_alone(command):
    assert output(command) is Output.ORDINARY


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("read", '{"file_path": "api/.env"}', Output.SECRET),
        ("read_file", ".env", Output.SECRET),
        ("run", "cat .env", Output.SECRET),
        ("run", ["cat", "my secrets/.env"], Output.SECRET),
        ("bash", {"command": "cat db", "workdir": "/srv/secrets"}, Output.SECRET),
        ("bash", {"command": "cat .env && npm test"}, Output.MIXED),
        ("bash", {"command": "cat .env | ./convert"}, Output.MIXED),
        ("read", {"file_path": "docker-compose.yml"}, Output.SETTINGS),
        ("glob", {"path": "secrets"}, Output.ORDINARY),
        ("read", {"file_path": "app.py"}, Output.ORDINARY),
        ("read", None, Output.ORDINARY),
    ],
)
def test_tools(tool, arguments, expected):
    assert call_exposure(tool, arguments).output is expected


PIECES = re.findall(
    r"\S+", r"""cat .env sudo sh -c for in echo cd $( ) ` ' " \ | && ; << EOF > {}"""
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, "\n", "find", "grep", "tee", "X=", "git", "xargs"])))
def test_any_script_gets_a_verdict(pieces):
    assert output(" ".join(pieces)) >= Output.ORDINARY


def test_a_script_too_long_to_read_is_not_trusted():
    assert output("echo hello\n" * 1000) is Output.ORDINARY
    assert output("echo hello\n" * 1_000_000) is Output.MIXED
