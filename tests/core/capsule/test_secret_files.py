import pytest

from dsh_lifeline.core.capsule.secret_files import is_secret_file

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
"""


@pytest.mark.parametrize("path", SECRET.split())
def test_secret(path):
    assert is_secret_file(path)


@pytest.mark.parametrize("path", ORDINARY.split())
def test_ordinary(path):
    assert not is_secret_file(path)
