"""The examples that the redactor gets wrong, for some seed or in some wrapping."""

LEAKED = {
    "batch_a": {"docker/arg"},
    "batch_b": {"url/bot"},
    "batch_c": {"shell/node-token"},
    "batch_d": {"chat/en-sudo"},
    "batch_g": {"ci/codecov", "config/jupyter"},
    "batch_i": {"diff/deleted-file", "sql/crypt"},
    "batch_j": {"chat/login-with", "chat/pin", "diff/blame", "sql/crypt"},
    "batch_k": {
        "chat/pw-short",
        "code/py-unpack",
        "config/commented",
        "config/snmp",
        "shell/here-string",
        "shell/lftp",
        "shell/vault-unseal",
    },
}
DAMAGED = {
    "batch_b": {"type/swift"},
    "batch_c": {"hash/podfile", "id/signing-key", "reference/gcp", "type/typescript"},
    "batch_e": {"git/branches", "k8s/external-secret", "k8s/ingress-auth"},
    "batch_f": {"mobile/podlock"},
    "batch_g": {"ml/dask", "ops/fly", "public/pin"},
    "batch_h": {"code/storage-key", "code/ts", "config/i18n", "docs/param", "ref/secret-name"},
    "batch_i": {"code/enum", "pkg/apt", "pkg/pods", "trace/ruby"},
    "batch_j": {"code/jsx", "code/ts", "doc/param"},
    "batch_k": {
        "code/rust",
        "code/storage",
        "hash/image-tag",
        "public/signingkey",
        "ref/batch",
        "table/events",
    },
}
