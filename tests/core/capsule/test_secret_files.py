import re

import pytest

from dsh_lifeline.core.capsule import secret_files
from dsh_lifeline.core.capsule.privacy.workspace import GIT_CONFIG, files_to_read
from dsh_lifeline.core.capsule.secret_files import is_secret_file, is_settings_file

SECRET = r"""
.env .ENV api/.env.production .env.local.bak .env-staging prod.env .envrc .dev.vars .env~
example.com.env .env.example.local examples/.env app\.env prod.tfvars terraform.tfstate.backup
id_rsa id_ed25519_work tls/server.key example.com.key example.com.p12 release.jks AuthKey_1.p8
.npmrc .pypirc _netrc .git-credentials .pgpass .htpasswd .aws/credentials .docker/config.json
.kube/config prod.kubeconfig .ssh/github .git/config config/credentials.json secrets.prod.yaml
.streamlit/secrets.toml k8s/db-secret.yaml client_secret_1.json service-account.json
secrets/db_password private-key.asc
"""
ORDINARY = """
.env.example .env.sample .env.local.template .env.dist example.env secrets.example.yaml
credentials.schema.json .env.d.ts id_rsa.pub .ssh/deploy.pub src/env.ts environment.yml
src/secrets.py src/credentials.ts secrets/loader.go docs/secrets.md keyboard.json monkey
tests/test_id_rsa.py .gitignore .github/workflows/ci.yml config.json server.crt
.git/HEAD .ssh/known_hosts locales/en/password.json /etc/passwd tokens.json secrets/README
"""


@pytest.mark.parametrize("path", SECRET.split())
def test_secret(path):
    assert is_secret_file(path)


@pytest.mark.parametrize("path", ORDINARY.split())
def test_ordinary(path):
    assert not is_secret_file(path)


@pytest.mark.parametrize(
    ("pattern", "example"), secret_files.SECRET_NAMES + secret_files.SECRET_PATHS
)
def test_each_row_of_secret_files(pattern, example):
    assert re.search(rf"(?:{pattern})\Z", example)
    assert is_secret_file(example)


@pytest.mark.parametrize(
    ("pattern", "example"), secret_files.SETTINGS_NAMES + secret_files.SETTINGS_PATHS
)
def test_each_row_of_settings_files(pattern, example):
    assert re.search(rf"(?:{pattern})\Z", example)
    assert is_settings_file(example)
    assert not is_secret_file(example)


def test_the_search_of_a_workspace_passes_over_no_example():
    tables = [
        getattr(secret_files, f"{kind}_{by}")
        for kind in ("SECRET", "SETTINGS")
        for by in ("NAMES", "PATHS")
    ]
    examples = [example for table in tables for _, example in table]
    for folder, _, name in (f"./{example}".rpartition("/") for example in examples):
        limits = files_to_read({folder: [name], "./src": ["app.py"]}, b"")
        assert limits.keys() == {f"{folder}/{name}", GIT_CONFIG}
