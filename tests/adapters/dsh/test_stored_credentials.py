import secrets

import pytest

from dsh_lifeline.adapters.dsh.stored_credentials import stored_secrets


def test_every_kind_of_entry_gives_its_secrets_and_not_its_settings(tmp_path):
    keys = [f"k{secrets.token_hex(12)}" for _ in range(5)]
    store = tmp_path / ".credentials.yaml"
    store.write_text(f"""
version: 1
refs:
  MY_GATEWAY: {keys[0]}
records:
  llm-pi-ai/bedrock:
    kind: api-key
    key: {keys[1]}
    env: {{AWS_REGION: us-east-1, AWS_SECRET_ACCESS_KEY: {keys[2]}}}
  llm-pi-ai/account:
    kind: grant
    payload:
      type: oauth
      access: {keys[3]}
      refresh: {keys[4]}
      expires: 1800000000000
      issuer: https://example.invalid
""")
    assert stored_secrets(store) == tuple(keys)


@pytest.mark.parametrize("content", [None, "", "[]", "refs: [", "refs: &loop [*loop]"])
def test_a_missing_or_broken_store_holds_nothing(tmp_path, content):
    store = tmp_path / ".credentials.yaml"
    if content is not None:
        store.write_text(content)
    assert stored_secrets(store) == ()
