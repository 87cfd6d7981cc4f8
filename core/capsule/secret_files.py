"""Files whose whole content is secret, known by their names."""

import re
from functools import lru_cache

_DATA = r"(?:json|ya?ml|toml|ini|cfg|conf|xml|txt|csv|properties|db)"
_NAMES = (
    # Environment files
    r"\.env(?:[._-].*)?|.*\.env|.*\.env\.(?:local|dev|development|prod|production|staging|test)",
    r"\.envrc|\.flaskenv|\.dev\.vars(?:\..*)?|.*\.tfvars(?:\.json)?|.*\.tfstate",
    # Keys and key stores
    r"id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?|ssh_host_\w+_key|deploy[_-]key",
    r".*\.(?:pem|key|p8|p12|pfx|pk8|pkcs8|pkcs12|ppk|jks|jceks|keystore|keytab|kdbx?|jwk|ovpn)",
    r"secring\.\w+|.*(?:private|secret)[\w-]*\.(?:asc|gpg|pgp|der)",
    # Credential stores
    r"[._]netrc|\.npmrc|\.pypirc|\.pgpass|pgpass\.conf|\.?htpasswd|\.git-credentials|\.dockercfg",
    r"\.dockerconfigjson|\.my\.cnf|\.mylogin\.cnf|\.s3cfg|\.boto|\.authinfo|\.terraformrc",
    r"\.?vault[_-](?:token|pass|password)(?:\.txt)?|rclone\.conf|auth\.json|credentials\.tfrc\.json",
    r"(?:.*\.)?kubeconfig(?:\.ya?ml)?",
    rf"(?:.*[._-])?(?:secrets?|credentials?|passwords?)(?:\.[\w-]+)?\.{_DATA}",
    r"\.?(?:secrets?|credentials)|.*\.secrets?",
    r"client_secret.*\.json|service[_-]?account[^.]*\.json",
)
_PATHS = (
    r"\.docker/config\.json|\.kube/config|\.config/gh/hosts\.yml|\.m2/settings\.xml",
    r"\.(?:ssh|gnupg|aws|secrets|git)/.*",
    rf"secrets/(?:[^/.]+|[^/]+\.{_DATA})",
)
_LEFTOVER = re.compile(r"(?:\.(?:bak|backup|old|orig|save|swp|tmp)|~)$")
_SECRET_NAME = re.compile("|".join(_NAMES), re.DOTALL)
_SECRET_PATH = re.compile(rf"(?:^|/)(?:{'|'.join(_PATHS)})\Z", re.DOTALL)
_PUBLIC_NAME = re.compile(
    rf"(?:^|[._-])(?:example|sample|template|tmpl|tpl|schema)(?:\.(?:env|tfvars|{_DATA}))?$"
    r"|\.(?:dist|pub|d\.ts)$"
)
_LONGEST_NAME = 255


@lru_cache(maxsize=2048)  # one capsule's changed files are mostly the last one's
def is_secret_file(path: str) -> bool:
    """Whether `path` names an environment file, a key or a credential store, and no template."""
    path = _LEFTOVER.sub("", path.replace("\\", "/").lower())
    name = path.rpartition("/")[2][-_LONGEST_NAME:]
    is_secret = _SECRET_NAME.fullmatch(name) or _SECRET_PATH.search(path)
    return bool(is_secret and not _PUBLIC_NAME.search(name))
